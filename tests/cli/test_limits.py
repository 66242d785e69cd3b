"""Past a limit comes a refusal that needs little memory, and no input reaches the network."""

import json
import resource
import socket
import struct
import subprocess
import sys
import zlib

import av
import pytest
from PIL import Image

from promovid import limits
from tests.commands import promovid, write_plan
from tests.generated_video import blank, write_video

# Enough to import the libraries, and less than any of these inputs would take.
MEMORY_CAP = 1 << 30
RUN_EACH = """
import json, sys
from tests.commands import promovid
print(json.dumps([promovid(*command) for command in json.loads(sys.argv[1])]))
"""


def claiming_png(path, width, height):
    Image.new("RGB", (1, 1)).save(path)
    data = bytearray(path.read_bytes())
    data[16:24] = struct.pack(">II", width, height)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    path.write_bytes(data)
    return path


def saved(path, text):
    path.write_text(text)
    return path


def test_past_each_limit_is_a_refusal_under_a_memory_cap(tmp_path, request):
    def plan(name, source=None, frames=1, **more):
        return [
            "render",
            write_plan(tmp_path / name, [{"source": source, "frames": frames}], **more),
        ]

    def preset(name, text):
        return ["plan", tmp_path, "--preset", saved(tmp_path / name, text)]

    (crowded := tmp_path / "crowded").mkdir()
    for number in range(limits.MAX_ITEMS + 1):
        (crowded / f"{number}.jpg").touch()
    with (tmp_path / "big.json").open("w") as file:
        file.truncate(4 << 30)
    long = write_video(tmp_path / "long.mkv", blank(2), fps=1, ticks=[0, 13 * 3600])
    wide = saved(tmp_path / "wide.y4m", "YUV4MPEG2 W16000 H16000 F25:1 C420\nFRAME\n")
    aliases = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
    cases = [
        ("260 megapixels", ["score", claiming_png(tmp_path / "a.png", 20_000, 15_000)]),
        ("260 megapixels", plan("a.json", claiming_png(tmp_path / "b.png", 90_000, 90_000))),
        ("more than 5000 photos", ["render", crowded]),
        ("longer than 12 hours", ["trailer", long]),
        ("larger than 8K", ["segment", wide]),
        ("longer than 1800 s", plan("b.json", frames=10**12)),
        ("4096", plan("c.json", width=100_000)),
        ("from 1 to 120", plan("d.json", fps=10_000)),
        ("1800", ["render", tmp_path, "--duration", "99999"]),
        ("4096", ["render", tmp_path, "--size", "50000x50000"]),
        ("50", ["render", tmp_path, "--variants", "1000000"]),
        ("larger than 32 MB", ["render", tmp_path / "big.json"]),
        ("nested more than 32", ["render", saved(tmp_path / "deep.json", "[" * 10**6)]),
        ("larger than 1 MB", preset("big.yaml", "# a\n" * 300_000)),
        ("nested more than 32", preset("deep.yaml", "a: " + "[" * 2000)),
        ("repeats itself", preset("aliases.yaml", "a0: &a0 x\n" + aliases)),
    ]
    commands = [
        [*c, *["-o", tmp_path / "out"] * (c[0] not in ("score", "segment"))] for _, c in cases
    ]
    done = subprocess.run(
        [sys.executable, "-c", RUN_EACH, json.dumps(commands, default=str)],
        cwd=request.config.rootpath,
        capture_output=True,
        check=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP)),
    )
    for (message, command), (code, _, err) in zip(cases, json.loads(done.stdout), strict=True):
        assert (code, message in err) == (2, True), (command, err)
    assert not (tmp_path / "out").exists()


@pytest.fixture
def url():
    """The address of a listener on this machine, to which nothing may connect."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize("name", ["a.m3u8", "a.mp4"])
def test_a_playlist_is_not_followed(tmp_path, url, name):
    text = f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{url}\n#EXT-X-ENDLIST\n"
    result = promovid("segment", saved(tmp_path / name, text))
    assert result.code == 2
    assert f"{name}: cannot be read" in result.err


def test_a_list_of_local_files_is_not_followed(tmp_path):
    write_video(tmp_path / "other.mp4", blank(5))
    path = saved(tmp_path / "a.mp4", "ffconcat version 1.0\nfile other.mp4\n")
    with av.open(str(path)) as unguarded:
        assert unguarded.streams.video
    assert "a.mp4: cannot be read" in promovid("segment", path).err


def test_a_url_is_refused_wherever_a_file_is_named(tmp_path, url):
    plan = write_plan(tmp_path / "a.json", [{"source": url, "frames": 1}])
    preset = saved(tmp_path / "a.yaml", f"logo: {url}")
    for arguments in ([plan], [tmp_path, "--music", url], [tmp_path, "--preset", preset]):
        result = promovid("render", *arguments, "-o", tmp_path)
        assert result.code == 2
        assert "is a URL. Download it" in result.err
    assert promovid("segment", url).code == 2
