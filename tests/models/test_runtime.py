import os
import subprocess
import sys

from promovid.models import folder, prepare_models

OPENING = """
import sys
from concurrent.futures import ThreadPoolExecutor
from promovid.models import runtime
with ThreadPoolExecutor(3) as pool:
    list(pool.map(runtime._session, [model for model in runtime.MODELS for _ in range(3)]))
print(runtime._open.cache_info().misses, {"onnx", "huggingface_hub"} & set(sys.modules) or None)
"""


def test_prepared_models_open_once_offline_and_leave_no_trace(tmp_path):
    assert all(path.is_file() for path in prepare_models())
    environment = os.environ | {
        "PROMOVID_MODELS": str(folder()),
        "HF_HUB_OFFLINE": "1",
        "HOME": str(tmp_path),  # where onnxruntime's telemetry would keep a device id
        "XDG_CACHE_HOME": str(tmp_path),
    }
    environment.pop("ORT_DISABLE_TELEMETRY")
    printed = subprocess.check_output([sys.executable, "-c", OPENING], env=environment, text=True)
    assert printed.split() == ["2", "None"]
    assert list(tmp_path.iterdir()) == []
