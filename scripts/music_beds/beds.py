"""The scores for promos. Each opens with the full band, because a promo has no time for an intro.

The last four bars have the chords and instruments of the first eight, so that an edit can jump
from the opening to the ending.
"""

from . import instruments as sounds
from .sequencer import DOWNBEAT, FULL_CHORD, STEPS_PER_BAR, WHOLE_BAR, Song, chords

FOUR_ON_THE_FLOOR = "x...x...x...x..."
BACKBEAT = "....x.......x..."
OFFBEATS = "..x...x...x...x."


def mark_sections(song, starts, *, level):
    """A swell into each section and a crash on it, with a snare fill before."""
    cymbals = song.channel(level, reverb=0.4)
    crash = sounds.cymbal(0.5, low_hz=4000)
    swell = crash[:, round(6 * song.step_seconds * sounds.RATE) :: -1]
    swell = 0.5 * swell * sounds.envelope(sounds.times(swell.shape[1] / sounds.RATE), 0.6, 0.02)
    song.drum(cymbals, crash, [0, *starts], DOWNBEAT)
    for bar in starts:
        song.place(cymbals, swell, bar * STEPS_PER_BAR - 6)
    fills = song.channel(level, reverb=0.4, pan=-0.15)
    song.drum(fills, sounds.snare(), [bar - 1 for bar in starts], "..........o.xoxx")


def finish_drums(song, kick, *, punch, level):
    """A pickup, a fill down the toms, then kick, snare and crash on the last chord."""
    last = song.bars - 1
    fill = song.channel(level, reverb=0.4, low_cut_hz=70)
    song.drum(fill, 0.6 * sounds.snare(), [last - 1], "..............oo")
    song.drum(fill, sounds.snare(), [last], "......o.xo......")
    song.drum(fill, sounds.tom(200), [last], "..........xo....")
    song.drum(fill, sounds.tom(150), [last], "............xo..")
    song.drum(fill, sounds.tom(110), [last], "..............x.")
    song.strike(fill, sounds.snare())
    song.strike(kick, sounds.kick(punch=punch))
    song.strike(song.channel(level - 4, reverb=0.4), sounds.cymbal(0.6, low_hz=3500))


def house_drums(song, bars, lifted_bars):
    """Return the kick's channel. Open hats lift the choruses."""
    kick = song.channel(0, low_cut_hz=30)
    song.drum(kick, sounds.kick(), bars, FOUR_ON_THE_FLOOR)
    song.drum(song.channel(-6, reverb=0.5), sounds.clap(), range(song.bars), BACKBEAT)
    hats = song.channel(-14, pan=0.35)
    song.drum(hats, sounds.cymbal(0.014), range(song.bars), "ooxoooxoooxoooxo")
    song.drum(song.channel(-12, pan=-0.25), sounds.cymbal(0.05), lifted_bars, OFFBEATS)
    mark_sections(song, [8, 16, 24], level=-13)
    finish_drums(song, kick, punch=1, level=-4)
    return kick


def bright():
    """Piano house in D major: I, vi, IV, V."""
    progression = chords("D2 A3 D4 F#4 A4", "B1 B3 D4 F#4 A4", "G1 B3 D4 G4 A4", "A1 A3 C#4 E4 A4")
    song = Song(bpm=120, bars=32, progression=progression, reverb_seconds=1.7, swing=0.08)
    full, chorus = [*range(16), *range(20, 32)], [*range(8), *range(12, 16), *range(24, 32)]
    kick = house_drums(song, full, chorus)
    bass = song.channel(-1, duck=0.6, low_cut_hz=35)
    song.play(bass, sounds.saw_bass, full, "x-.x-.x-..x-.ox-", ["0"])
    song.play(bass, sounds.round_bass, range(16, 20), WHOLE_BAR, ["0"])
    keys = song.channel(0, reverb=0.4, duck=0.3)
    song.play(keys, sounds.piano, full, "x-.x-.x-..x-.x-.", FULL_CHORD)
    song.play(keys, sounds.piano, range(16, 20), WHOLE_BAR, FULL_CHORD)
    song.play(song.channel(-7, reverb=0.6, duck=0.7), sounds.pad, range(32), WHOLE_BAR, FULL_CHORD)
    picked = song.channel(-6, pan=0.4, reverb=0.4, echo=0.3)
    song.play(picked, sounds.guitar, range(8, 24), "x-o-x-o-x-o-x-o-", "13243423", transpose=12)
    call = "F#5:3 A5:3 F#5:2 r:2 E5:2 D5:2 E5:2  F#5:3 D5:3 B4:4 r:4 D5:2 "
    hook = call + "D5:3 G5:3 B5:2 r:2 A5:2 G5:2 F#5:2  E5:6 A5:4 r:6 "
    hook += call + "B4:3 D5:3 G5:2 r:2 F#5:2 E5:2 D5:2  E5:3 C#5:3 E5:4 "
    for instrument, level in [(sounds.saw_pluck, -4), (sounds.mallet, -4)]:
        lead = song.channel(level, reverb=0.5, echo=0.25, duck=0.15)
        song.tune(lead, instrument, [0], hook)
        song.tune(lead, instrument, [24], hook + "A5:2 B5:2 C#6:2")
        song.tune(lead, instrument, [12], call)
        song.land(lead, instrument, "D5 D6", 0.8)
    song.land(bass, sounds.saw_bass, "D2")
    song.land(keys, sounds.piano, "D3 A3 D4 F#4 A4 D5", 1.2)
    song.land(song.channel(-5, reverb=0.6), sounds.saw_ring, "A3 D4 F#4 A4")
    return song.mix(kick=kick)


def drive():
    """Electro in A minor: i, VI, III, VII."""
    progression = chords("A1 A3 C4 E4 A4", "F1 A3 C4 F4 A4", "C2 G3 C4 E4 G4", "G1 G3 B3 D4 G4")
    song = Song(bpm=128, bars=32, progression=progression, reverb_seconds=2.0)
    full, chorus = [*range(16), *range(20, 32)], [*range(8), *range(24, 32)]
    kick = house_drums(song, full, [*chorus, *range(12, 16)])
    bass = song.channel(-1, duck=0.65, low_cut_hz=35)
    song.play(bass, sounds.saw_bass, full, "..x-..x-..x-..x-", ["0"])
    song.play(bass, sounds.round_bass, range(16, 20), WHOLE_BAR, ["0"])
    roll = song.channel(-7, duck=0.4, low_cut_hz=100)
    song.play(roll, sounds.saw_bass, full, ".oxo.oxo.oxo.oxo", ["0"], transpose=12)
    song.play(song.channel(-4, reverb=0.6, duck=0.8), sounds.pad, range(32), WHOLE_BAR, FULL_CHORD)
    stabs = song.channel(-2, reverb=0.4, duck=0.4)
    song.play(stabs, sounds.saw_pluck, [*chorus, *range(16, 24)], "x-.x-.x-.x-.x-o-", FULL_CHORD)
    arpeggio = song.channel(-4, reverb=0.4, echo=0.35, duck=0.5, pan=-0.2)
    running = [*range(8, 16), *range(20, 24)]
    song.play(arpeggio, sounds.saw_pluck, running, "xooxooxoxooxooxo", "41341342", transpose=12)
    call = "E5:3 E5:3 A5:3 E5:3 D5:2 E5:2  F5:3 F5:3 A5:3 F5:3 E5:2 C5:2 "
    hook = call + "E5:3 E5:3 G5:3 E5:3 D5:2 C5:2  D5:6 B4:6 r:4 "
    hook += call + "G5:3 G5:3 C6:3 G5:3 E5:2 G5:2  B5:6 G5:6 "
    lead = song.channel(-2, reverb=0.5, echo=0.3, duck=0.25)
    song.tune(lead, sounds.saw_pluck, [0], hook)
    song.tune(lead, sounds.saw_pluck, [24], hook + "E5:2 G5:2")
    song.land(lead, sounds.saw_pluck, "A4 A5")
    song.land(bass, sounds.saw_bass, "A1")
    song.land(stabs, sounds.saw_pluck, "E3 A3 C4 E4 A4", 1.3)
    song.land(song.channel(-2, reverb=0.6), sounds.saw_ring, "A3 C4 E4 A4 A5")
    return song.mix(kick=kick)


def warm():
    """Electric piano and guitar in F major: Imaj9, vi7, ii9, V9sus."""
    progression = chords("F2 A3 C4 E4 G4", "D2 A3 C4 D4 F4", "G1 Bb3 D4 F4 A4", "C2 Bb3 D4 F4 G4")
    song = Song(bpm=96, bars=24, progression=progression, reverb_seconds=1.4, swing=0.16)
    bars, full = range(24), [*range(12), *range(16, 24)]
    kick = song.channel(-2.5, low_cut_hz=30)
    song.drum(kick, sounds.kick(punch=0.5), full, "x.......x.o.....")
    song.drum(kick, sounds.kick(punch=0.5), range(12, 16), DOWNBEAT)
    song.drum(song.channel(-7, reverb=0.4), sounds.snare(), full, BACKBEAT)
    song.drum(song.channel(-12, reverb=0.5, pan=-0.3), sounds.snap(), bars, BACKBEAT)
    shaker = sounds.cymbal(0.022, low_hz=5000, attack=0.008)
    song.drum(song.channel(-15, pan=0.35), shaker, bars, "x.o.x.oox.o.x.oo")
    mark_sections(song, [8, 16], level=-17)
    finish_drums(song, kick, punch=0.5, level=-6)
    bass = song.channel(-1, duck=0.4, low_cut_hz=35)
    song.play(bass, sounds.round_bass, bars, "x-----.ox-o---o-", ["0"])
    keys = song.channel(0, reverb=0.4, duck=0.25)
    song.play(keys, sounds.electric_piano, bars, "x-----o-x---o---", ["1234", "23", "1234", "14"])
    picked = song.channel(-7, pan=-0.45, reverb=0.4)
    song.play(picked, sounds.guitar, range(4, 24), "x-o-x-o-x-o-x-o-", "13241324")
    call = "A4:2 C5:2 G5:2 A5:4 G5:2 E5:4  F5:4 D5:2 C5:2 A4:4 r:4 "
    hook = call + "Bb4:2 D5:2 F5:2 A5:4 G5:2 F5:4  G5:8 r:8 "
    hook += call + "D5:2 F5:2 G5:4 F5:2 D5:2 Bb4:4  C5:8 "
    lead = song.channel(-1.5, pan=0.15, reverb=0.55, echo=0.12)
    song.tune(lead, sounds.guitar, [0], hook)
    song.tune(lead, sounds.guitar, [16], hook + "r:2 C5:2 D5:2 E5:2")
    song.tune(lead, sounds.mallet, [8, 12], "r:8 C5:4 G5:4 F5:12 r:12 D5:4 A5:4 G5:12")
    song.land(lead, sounds.guitar, "F5", 1.2)
    song.land(bass, sounds.round_bass, "F2")
    song.land(keys, sounds.electric_piano, "F3 A3 C4 F4 A4")
    song.land(picked, sounds.guitar, "F3 C4 F4 A4 C5", 1.2)
    return song.mix(kick=kick)


def calm():
    """Piano, bells and pad in E flat major: I, vi7, IVadd9, Vsus."""
    progression = chords(
        "Eb2 G3 Bb3 Eb4 G4", "C2 G3 C4 Eb4 Bb4", "Ab1 Ab3 C4 Eb4 Bb4", "Bb1 F3 Bb3 Eb4 F4"
    )
    song = Song(bpm=84, bars=20, progression=progression, reverb_seconds=3.2)
    bars = range(20)
    kick = song.channel(-3.5, low_cut_hz=30)
    song.drum(kick, sounds.kick(punch=0.4), bars, "x...o...x...o...")
    song.drum(song.channel(-9, reverb=0.9), sounds.snap(), bars, BACKBEAT)
    shaker, lifted = sounds.cymbal(0.025, attack=0.01), [*range(8), *range(12, 20)]
    song.drum(song.channel(-17, pan=0.4, reverb=0.4), shaker, lifted, "x.o.x.o.x.o.x.oo")
    mark_sections(song, [8, 12], level=-19)
    finish_drums(song, kick, punch=0.4, level=-9)
    bass = song.channel(-3, duck=0.4, low_cut_hz=35)
    song.play(bass, sounds.round_bass, bars, "x-------o-------", ["0"])
    song.play(song.channel(-5, reverb=0.9, duck=0.4), sounds.pad, bars, WHOLE_BAR, FULL_CHORD)
    keys = song.channel(-1, pan=-0.2, reverb=0.7)
    song.play(
        keys, sounds.piano, bars, "x-o-x-o-x-o-x-o-", ["13", "2", "4", "3", "2", "3", "4", "3"]
    )
    harp = song.channel(-9, pan=0.5, reverb=0.9, echo=0.4)
    song.play(harp, sounds.guitar, range(8, 16), "x-o-x---o-x-o---", "234432", transpose=12)
    call = "G5:6 Bb5:2 F5:4 Eb5:4  G5:8 Eb5:4 r:4 "
    hook = call + "C5:4 Eb5:4 Bb5:4 Ab5:4  F5:12 r:4 "
    hook += call + "C6:6 Bb5:2 Ab5:4 Eb5:4  F5:8 Bb4:4 "
    for instrument, level in [(sounds.piano, -3), (sounds.mallet, -6)]:
        lead = song.channel(level, pan=0.1, reverb=0.9, echo=0.2)
        song.tune(lead, instrument, [0], hook)
        song.tune(lead, instrument, [12], hook + "C5:2 D5:2")
        song.land(lead, instrument, "Eb5", 1.1)
    song.land(bass, sounds.round_bass, "Eb2")
    song.land(keys, sounds.piano, "Eb3 G3 Bb3 Eb4 G4", 1.2)
    song.land(harp, sounds.guitar, "G4 Bb4 Eb5")
    return song.mix(kick=kick)
