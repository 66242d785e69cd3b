"""The Python API: each job joins the stages below it."""
