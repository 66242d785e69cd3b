"""Whole catalogues, on one machine or many, rendering only what changed.

The process that leads a batch reads the catalogue and compares stamps. It opens no media and
loads no model: all that is left to workers, which run `job.run_task`.
"""

from promovid.batch.run import Batch, run_batch
from promovid.batch.task import Result

__all__ = ["Batch", "Result", "run_batch"]
