"""One open voice: text to phonemes, phonemes to durations, and both to sound."""

import json
import threading
from functools import lru_cache
from typing import Any

import numpy as np

from promovid.arrays import Floats, Ints
from promovid.errors import InputError
from promovid.voice.store import prepare_voice

# An open voice takes 100 to 200 MB, and a batch may go through many languages.
MAX_OPEN_VOICES = 2
# Piper's largest voices have 192.
NOISE_CHANNELS = 256
SEED = 0

_opening = threading.Lock()


class Voice:
    def __init__(self, name: str) -> None:
        graph, config = prepare_voice(name)
        # Piper loads onnxruntime, so it comes after promovid.models has turned telemetry off.
        from piper_tts import PiperConfig, PiperVoice

        from promovid.voice.graph import halves

        self._name = name
        self._timer, self._sounder = map(_session, halves(graph))
        self._config = PiperConfig.from_dict(json.loads(config.read_bytes()))
        self._piper = PiperVoice(self._sounder, self._config, download_dir=graph.parent)
        self.rate = self._config.sample_rate
        self.frame_samples = self._config.hop_length

    def phonemes(self, text: str) -> list[str]:
        """Those that the voice knows, with stress marks, spaces and punctuation."""
        try:
            parts = self._piper.phonemize(text)
        except ImportError as error:
            extra = self._name.partition("_")[0]
            raise InputError(
                f"{self._name}: needs {error.name}, to read its language. "
                f'Install it: pip install "piper-tts[{extra}]"'
            ) from error
        joined = [phoneme for part in parts for phoneme in (*part, " ")]
        while joined and joined[-1] == " ":
            joined.pop()
        return self.known(joined)

    def known(self, phonemes: list[str]) -> list[str]:
        return [phoneme for phoneme in phonemes if phoneme in self._config.phoneme_id_map]

    def symbols(self, phonemes: list[str]) -> list[int]:
        """What the graph reads: a start, the phonemes with blanks between them, and an end."""
        return self._piper.phonemes_to_ids(phonemes)

    def durations(self, symbols: list[int], *, steady: bool) -> Floats:
        """How many frames each symbol would last, not yet rounded up. If `steady`, the usual."""
        noise = _noise(len(symbols)) * (not steady)
        return self._run(self._timer, symbols, noise=noise)

    def sound(self, symbols: list[int], frames: Ints) -> Floats:
        given = frames.astype(np.float32).reshape(1, 1, -1)
        return self._run(self._sounder, symbols, noise=_noise(int(frames.sum())), frames=given)

    def _run(self, session: Any, symbols: list[int], **more: Floats) -> Floats:
        config = self._config
        scales = [config.noise_scale, config.length_scale, config.noise_w_scale]
        inputs = more | {
            "input": np.array([symbols], np.int64),
            "input_lengths": np.array([len(symbols)], np.int64),
            "scales": np.array(scales, np.float32),
            "sid": np.array([config.default_speaker_id], np.int64),
        }
        (output,) = session.run(None, {x.name: inputs[x.name] for x in session.get_inputs()})
        return np.ravel(output)


def open_voice(name: str) -> Voice:
    with _opening:
        return _open(name)


_open = lru_cache(MAX_OPEN_VOICES)(Voice)


def _noise(steps: int) -> Floats:
    # Unlike NumPy's newer generators, this one gives the same numbers in every release.
    noise = np.random.RandomState(SEED).standard_normal((steps, NOISE_CHANNELS))
    return np.ascontiguousarray(noise.T[None], np.float32)


def _session(graph: bytes) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # so that sums are taken in one order on any number of cores
    options.enable_cpu_mem_arena = False  # it would keep what the longest sentence took
    options.log_severity_level = 3  # errors only
    return onnxruntime.InferenceSession(
        graph, options, ["CPUExecutionProvider"], enable_fallback=False
    )
