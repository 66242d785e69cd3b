import os
import subprocess
import sys

from promovid.models import folder, prepare_models

OPENING = """
import sys
from concurrent.futures import ThreadPoolExecutor
import numpy as np
from promovid.models import infer, registry, runtime
pixels = np.zeros((224, 224, 3), np.uint8)
with ThreadPoolExecutor(3) as pool:
    models = [registry.DINO] * 3 + [registry.SIGLIP] * 3
    list(pool.map(lambda model: infer(model, pixels=pixels), models))
print(runtime._open.cache_info().misses, {"onnx", "huggingface_hub"} & set(sys.modules) or None)
"""


def test_prepared_models_open_once_offline_and_leave_no_trace(tmp_path):
    # Under other names, every user would fetch them again.
    stored = {path.stem for path in prepare_models()}
    assert stored >= {"dinov2-small-ed25f3a3-v2", "siglip-base-7fd15f06-v2"}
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
