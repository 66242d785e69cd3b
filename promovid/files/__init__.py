"""Reading the text files that users write, and writing files safely."""
