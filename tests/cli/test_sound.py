"""Edited music, effects, a voice and captions, from the options to what is seen and heard."""

import hashlib
import re
from pathlib import Path

import numpy as np
import pytest

from promovid import load_plan, make_plans
from promovid.analysis.speech.transcript import transcribe
from promovid.checks.report import check
from promovid.formats.plan_file import plan_digest
from promovid.formats.platforms import find_platform, safe_area
from promovid.media.audio import RATE
from promovid.render.compositor import pictures_at
from promovid.render.mix import mix
from promovid.values import builtin_music
from promovid.voice.speaker import speak
from tests.commands import promovid
from tests.generated_music import RATE as TRACK_RATE
from tests.generated_music import Track, band
from tests.tiny_product import SAMPLES, write_product

VOICE = "en_US-kristin-medium"
SCRIPT = ["Meet the summer dress.", "It has two deep pockets.", "Get yours today for $59.90."]
AD = {"size": "90x160", "look": "bold", "title": "Summer Dress", "points": "Two pockets"}
OPTIONS = [word for name, value in AD.items() for word in (f"--{name}", value)]
SPOKEN = [*OPTIONS, "--voice", VOICE, "--script", " ".join(SCRIPT)]


@pytest.fixture(autouse=True)
def _desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_product(Path("dress"), 0, 1, 3)


def planned(source="dress", **settings):
    return make_plans(source, **(AD if source == "dress" else {}) | settings)[0]


def sounds(plan, role):
    return [timed for timed in plan.timed_sounds() if timed[0].role == role]


def record(path):
    said = speak(" ".join(SCRIPT), VOICE).samples
    times = np.arange(0, len(said), RATE / TRACK_RATE)
    return Track(np.interp(times, np.arange(len(said)), said), (), ()).write(Path(path))


def test_a_short_track_fills_a_long_video_and_closes_on_its_end_card():
    track = band(12).ended().write(Path("short.wav"))
    plan = planned(music=track, duration=25, effects="off")
    with mix(plan) as mixed:
        seconds = mixed[0 : len(mixed)][0].reshape(25, -1).std(axis=1)
    assert seconds[:22].min() > 0.3 * seconds.max()
    last = plan.music.passages[-1]
    assert plan.seconds(plan.cuts[-2]) - 0.02 <= last.at + band(12).bar_starts[-1] - last.start < 24
    refusal = promovid("plan", "dress", "--music", track, "--duration", "25", "--uncut-music")
    assert (refusal.code, "needs 25 s" in refusal.err) == (2, True)


def test_the_first_editions_of_the_bundled_tracks_never_change():
    files = (builtin_music()[name].read_bytes() for name in ("bright", "calm", "drive", "warm"))
    assert hashlib.sha256(b"".join(files)).hexdigest()[:16] == "bdf3da05a801e8d3"
    assert planned(music="builtin:warm").music.source == builtin_music()["warm-2"]


def test_effects_peak_on_their_cuts_and_can_be_turned_off():
    plan = planned()
    whooshes = [(a + b) // 2 for s, a, b in sounds(plan, "effect") if s.source.stem == "whoosh"]
    moving = [cut for cut, clip in zip(plan.cuts, plan.clips, strict=False) if clip.transition]
    assert whooshes == moving != []
    Path("dress/promovid.yaml").write_text("effects: off")
    assert not sounds(planned(), "effect")
    assert not sounds(planned(effects="on", music="none"), "effect")


def test_a_trailer_builds_stops_and_hits_its_title():
    plan = planned(SAMPLES / "film.mp4", duration=14, music="builtin:drive", film_audio="off")
    with mix(plan) as mixed:
        samples, title = mixed[0 : len(mixed)][0], plan.seconds(plan.cuts[-2])
    opening, climax, breath, hit = (
        20 * np.log10(samples[round(start * RATE) : round(end * RATE)].std())
        for start, end in (
            (0, 2),
            (title - 3, title - 1),
            (title - 0.4, title - 0.05),
            (title, title + 0.4),
        )
    )
    assert opening < climax - 6
    assert breath < climax - 12 < hit - 11


def test_a_script_is_heard_whole_over_its_shots_and_subtitled():
    result = promovid("render", "dress", *SPOKEN, "-o", "ad.mp4", "--save-plan", "ad.json")
    assert result.out.split() == ["ad.mp4", "ad.json", "ad.srt"], result.err
    plan, heard = load_plan("ad.json"), transcribe(Path("ad.mp4"))
    spoken = {sound.text: clip for clip in plan.clips for sound in clip.sounds if sound.voice}
    assert "Two pockets" in spoken[SCRIPT[1]].words
    for clip in spoken.values():
        assert all(s.start_frame + s.frames <= clip.frames for s in clip.sounds if s.voice)
    wanted, found = (
        re.findall(r"\w+", " ".join(texts).lower()) for texts in (SCRIPT, [h.text for h in heard])
    )
    assert np.mean([word in found for word in wanted]) >= 0.9
    assert [line for line in Path("ad.srt").read_text().splitlines() if line in SCRIPT] == SCRIPT
    assert all(rule.ok for rule in check(Path("ad.mp4")).rules if "loud" in rule.name.lower())
    Path("ad.mp4").unlink()
    assert "ad.srt" in promovid("render", "ad.json").err


def test_captions_mark_each_word_in_turn_clear_of_the_other_words():
    plan = planned(voice=VOICE, script=SCRIPT, burn_captions=True, platform="tiktok", size=None)
    marked = [
        (plan.seconds(cut + text.start_frame), text.text[slice(*text.emphasis.letters)])
        for cut, clip in zip(plan.cuts, plan.clips, strict=False)
        for text in clip.texts
        if text.role == "speech" and text.start_frame
    ]
    words = [word for sentence in plan.spoken_words() for word in sentence]
    assert [text for _, text in marked] == [word.text.upper().rstrip(".") for word in words]
    assert [time for time, _ in marked] == pytest.approx([w.start for w in words], abs=0.02)
    texts = [text for clip in plan.clips for text in clip.texts if text.role]
    (box,) = {text.box for text in texts if text.role == "speech"}
    assert safe_area(find_platform("tiktok"), 9 / 16).contains(box, slack=1e-4)
    assert all(text.box.bottom <= box.top for text in texts if text.role != "speech")
    frames = [round((word.start + word.end) / 2 * plan.fps) for word in words[:2]]
    yellow = (
        (np.abs(picture[round(box.top * 640) :] - np.array([255, 216, 77])).max(axis=2) < 30)
        for picture in pictures_at(plan, frames, short_side=360)
    )
    first, second = (np.flatnonzero(mask.any(axis=0)) for mask in yellow)
    assert first.max() < second.min()


def test_a_voice_says_the_videos_own_words_and_a_short_video_drops_the_least():
    offer = {"voice": VOICE, "price": "$59", "old_price": "$84", "cta": "Shop now"}
    said = [sound.text for sound, _, _ in sounds(planned(**offer), "speech")]
    assert said[0] == said[-2] == "Summer Dress."
    assert sorted(said[1:-2]) == ["$59.", "29% off.", "Two pockets."]
    short = sounds(planned(**offer, duration=6), "speech")
    assert short[-1][0].text == "Shop now."
    assert len(short) < len(said)
    assert all(a[2] <= b[1] for a, b in zip(short, [*short[1:], (None, 180)], strict=True))


def test_a_voiced_storyboard_and_a_kept_plan_give_the_same_video():
    for name in ("story.yaml", "plan.json"):
        assert promovid("plan", "dress", *SPOKEN, "--burn-captions", "-o", name).code == 0
    again = planned("story.yaml"), make_plans("dress", keep="plan.json")[0]
    assert {plan_digest(plan) for plan in again} == {plan_digest(load_plan("plan.json"))}


def test_a_recording_in_the_folder_lengthens_the_video_and_is_not_its_music():
    voice = record("dress/voice.wav")
    plan = planned(voice=voice, target_seconds=4)
    ((sound, first, last),) = sounds(plan, "speech")
    assert (sound.source, first) == (voice, 0)
    assert speak(" ".join(SCRIPT), VOICE).seconds - 0.1 < plan.seconds(last) < plan.duration
    assert plan.music.source == builtin_music()["bright-2"]
    assert "pockets" in " ".join(word.text for word in sound.words)
    ((other, _, _),) = sounds(planned(voice=voice, script="Wholly unrelated remarks."), "speech")
    assert other.words == sound.words
    refusal = promovid("plan", "dress", "--voice", voice, "--duration", "3")
    assert (refusal.code, "would be cut off" in refusal.err) == (2, True)


def test_subtitles_never_replace_the_users_own():
    Path("tide.srt").write_bytes(own := (SAMPLES / "film.srt").read_bytes())
    options = ("--subtitles", "tide.srt", "--duration", "15", "--music", "builtin:drive")
    assert promovid("plan", SAMPLES / "film.mp4", *options, "-o", "tide.json").code == 0
    result = promovid("render", "tide.json", "--force")
    assert (result.code, "tide.srt" in result.err, Path("tide.srt").read_bytes()) == (2, True, own)


def test_a_script_reads_alike_as_a_list_and_as_a_wrapped_file_whose_changes_are_noticed():
    Path("say.txt").write_text(" ".join(SCRIPT).replace("two ", "two\r\n"), encoding="utf-8-sig")
    Path("dress/promovid.yaml").write_text("script:\n" + "".join(f"- {line}\n" for line in SCRIPT))
    assert promovid("plan", "dress", *SPOKEN[:-1], "say.txt", "-o", "p.json").code == 0
    for plan in (load_plan("p.json"), planned(voice=VOICE)):
        assert [sound.text for sound, _, _ in sounds(plan, "speech")] == SCRIPT
    Path("say.txt").write_text(" ".join(SCRIPT * 4))
    assert len(make_plans("dress", keep="p.json")[0].speech()) == 12
    Path("p.json").write_text(Path("p.json").read_text().replace(SCRIPT[0], " ".join(SCRIPT)))
    assert "frames to say" in promovid("render", "p.json").err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--script", "Hello."], "needs a voice"),
        (["--voice", "kristin"], "not a voice's name"),
        (["--voice", "dress/1.jpg"], "1.jpg"),
        (["--voice", VOICE, "--script", "gone.txt"], "gone.txt"),
        ([*SPOKEN, "--duration", "3"], "even at a quick pace"),
    ],
)
def test_a_voice_that_cannot_be_heard_whole_is_refused(options, message):
    result = promovid("plan", "dress", *options)
    assert (result.code, message in result.err) == (2, True), result.err
