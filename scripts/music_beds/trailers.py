"""The scores for trailers: layers gather over one four-bar progression, up to a last tutti.

A phrase keeps the parts of the one before it, so that an edit can jump between them.
"""

from . import instruments, mixing, orchestra
from .sequencer import DOWNBEAT, FULL_CHORD, STEPS_PER_BAR, WHOLE_BAR, Song, chords

QUARTERS = "x---x---x---x---"
EIGHTHS = "x-o-x-o-x-o-x-o-"
GALLOP = "x-oox-oox-oox-oo"


def mark_phrases(song, starts, *, level):
    """A cymbal swell into each phrase and into the last chord, and a crash on them."""
    cymbals = song.channel(level, reverb=0.6, low_cut_hz=400)
    swell, crash = orchestra.cymbal_swell(12 * song.step_seconds), orchestra.crash()
    for bar in [*starts, song.bars]:
        song.place(cymbals, swell, bar * STEPS_PER_BAR - 12, 0.6)
    song.drum(cymbals, crash, starts, DOWNBEAT)
    song.strike(cymbals, crash, 1.5)


def breath(song):
    """A fader that drops after the last beat: out of a full climax, no hit could be louder."""
    return {song.bars - 0.2: 0, song.bars - 0.11: -13, song.bars - 0.002: -13, song.bars: 0}


def tutti(song, *, brass, strings):
    song.land(song.channel(0, reverb=0.9, low_cut_hz=60), orchestra.sforzando_brass, brass)
    song.land(song.channel(-1, reverb=0.9, low_cut_hz=60), orchestra.sforzando_strings, strings)
    song.strike(song.channel(-2, reverb=0.5, low_cut_hz=25), orchestra.boom())


def epic():
    """Action in D minor: i, III, VI, VII."""
    progression = chords("D2 D3 A3 D4 F4", "F2 C3 A3 C4 F4", "Bb1 D3 Bb3 D4 F4", "C2 C3 G3 C4 E4")
    song = Song(bpm=126, bars=40, progression=progression, reverb_seconds=3.2, ring_seconds=3.6)
    epic_strings(song)
    epic_brass(song)
    drums = epic_drums(song)
    tutti(song, brass="D2 D3 A3 D4 F4 A4 D5", strings="D2 A3 F4 A4 D5 F5 D6")
    fader = {0: -2.5, 8: -2.5, 16: -2.5, 23.9: -2, 24: -0.7} | breath(song)
    return song.mix(kick=drums, room=mixing.hall, fader=fader)


def epic_strings(song):
    short = orchestra.in_turn(orchestra.staccato)
    drone = song.channel(-7, duck=0.4, low_cut_hz=30, fader={0: -3, 24: 0})
    song.play(drone, orchestra.drone, range(40), WHOLE_BAR, ["0"])
    basses = song.channel(-8, reverb=0.5, duck=0.2, low_cut_hz=80)
    song.play(basses, orchestra.strings, range(40), WHOLE_BAR, ["0"], transpose=12)
    cellos = song.channel(-4, pan=0.3, reverb=0.4, low_cut_hz=90, fader={0: -3, 8: 0})
    song.play(cellos, short, range(4), QUARTERS, ["0"], transpose=12)
    song.play(cellos, short, range(4, 40), EIGHTHS, ["0"], transpose=12)
    violas = song.channel(-3, pan=-0.25, reverb=0.5, fader={4: -8, 12: 0})
    song.play(violas, short, range(4, 8), EIGHTHS, "43234323")
    song.play(violas, short, range(8, 40), GALLOP, "433233433234")
    violins = song.channel(-7, pan=-0.45, reverb=0.6, fader={16: -8, 22: 0})
    song.play(violins, short, range(16, 40), "xooo" * 4, "4323", transpose=12)
    held = song.channel(-8, reverb=0.9, duck=0.5, fader={0: -8, 8: -5, 16: -1, 24: 0})
    song.play(held, orchestra.strings, range(12), WHOLE_BAR, ["24"], transpose=12)
    song.play(held, orchestra.strings, range(12, 40), WHOLE_BAR, ["234"], transpose=12)


def epic_brass(song):
    low = song.channel(-4, pan=0.2, reverb=0.5, duck=0.5, low_cut_hz=55, fader={12: -5, 22: 0})
    song.play(low, orchestra.brass_swell, range(12, 40), WHOLE_BAR, ["012"])
    song.play(low, orchestra.sforzando_brass, range(24, 40), "x-----..x---o-..", ["012"])
    call = "D4:6 A4:2 A4:4 G4:2 A4:2 "
    rise = call + "C5:8 A4:4 F4:4  F4:4 G4:2 A4:2 Bb4:4 D5:4  C5:8 G4:8 "
    crest = call + "C5:8 F5:4 E5:4  D5:6 C5:2 D5:4 F5:4  E5:8 C5:4 E5:4"
    horns = song.channel(0, pan=-0.1, reverb=0.7, duck=0.2, fader={16: -6, 23: -4, 24: 0})
    song.tune(horns, orchestra.horns, [16, 20], "D4:8 A4:8  A4:8 F4:8  F4:8 Bb4:8  G4:14")
    song.tune(horns, orchestra.horns, [24, 32], rise + crest)
    violins = song.channel(-3, pan=0.1, reverb=0.7, duck=0.2, fader={28: -5, 32: 0})
    song.tune(violins, orchestra.strings, [28], crest, transpose=12)
    song.tune(violins, orchestra.strings, [32], rise + crest, transpose=12)


def epic_drums(song):
    """Return the channel of the big drums."""
    clock = song.channel(-13, pan=0.25, reverb=0.3)
    song.drum(clock, orchestra.clock(1500), range(40), "x...x...x...x...")
    song.drum(clock, 0.6 * orchestra.clock(1900), range(40), "..o...o...o...o.")
    booms = song.channel(-7, reverb=0.4, low_cut_hz=25, fader={0: -2, 24: 0})
    song.drum(booms, orchestra.boom(), range(0, 40, 4), DOWNBEAT)
    big = song.channel(-0.5, reverb=0.4, low_cut_hz=40, fader={0: -11, 8: -7, 23: -2, 24: 0})
    large = orchestra.taiko(62, 0.3)
    song.drum(big, large, range(8), DOWNBEAT)
    song.drum(big, large, range(8, 16), "x.......o.......")
    song.drum(big, large, range(16, 40), "x...o...x...o.o.")
    song.strike(big, large, 1.3)
    toms = song.channel(-6, pan=-0.2, reverb=0.4, low_cut_hz=80, fader={12: -6, 24: 0})
    middle, small = orchestra.taiko(118, 0.15), orchestra.taiko(190, 0.08)
    song.drum(toms, middle, range(12, 40), "....x.......x...")
    song.drum(toms, 0.7 * small, range(20, 40), "..oo..o...oo..o.")
    song.drum(toms, middle, range(11, 40, 4), "..........o..oxx")
    song.drum(toms, small, [23, 39], "x...xo.oxo..x...")
    song.strike(toms, middle, 1.3)
    snares = song.channel(-12, pan=0.2, reverb=0.8, fader={20: -12, 24: 0})
    song.drum(snares, instruments.snare(), range(20, 40), "x.oox.o.x.oox.oo")
    mark_phrases(song, [16, 24, 28, 32, 36], level=-11)
    return big


def elegy():
    """Drama in B minor: i, VImaj7, iv, V."""
    progression = chords(
        "B1 F#3 B3 D4 F#4", "G1 G3 B3 D4 F#4", "E2 G3 B3 E4 G4", "F#2 F#3 A#3 C#4 F#4"
    )
    song = Song(bpm=88, bars=28, progression=progression, reverb_seconds=3.8, ring_seconds=3.6)
    elegy_chords(song)
    elegy_tune(song)
    drums = elegy_drums(song)
    tutti(song, brass="B1 B2 F#3 B3 D4 F#4", strings="B2 F#3 D4 B4 D5 F#5 B5")
    fader = {0: -6.2, 4: -5.7, 12: -3.5, 16: -1.5} | breath(song)
    return song.mix(kick=drums, room=mixing.hall, fader=fader)


def elegy_chords(song):
    piano = song.channel(-4, pan=-0.1, reverb=0.7, low_cut_hz=55)
    song.play(piano, orchestra.felt_piano, range(28), WHOLE_BAR, ["0"], transpose=12)
    song.play(piano, orchestra.felt_piano, range(8), QUARTERS, ["24", "3", "24", "3"])
    song.play(piano, orchestra.felt_piano, range(8, 28), EIGHTHS, ["24", "1", "3", "2"] * 2)
    song.land(piano, orchestra.felt_piano, "B1 B2 F#3 B3 D4 F#4 B4")
    drone = song.channel(-7, duck=0.3, low_cut_hz=30, fader={0: -12, 4: -8, 16: 0})
    song.play(drone, orchestra.drone, range(28), WHOLE_BAR, ["0"])
    cellos = song.channel(-7, pan=0.3, reverb=0.6, low_cut_hz=70, fader={2: -20, 6: -4, 12: 0})
    song.play(cellos, orchestra.strings, range(2, 28), WHOLE_BAR, ["0"], transpose=12)
    held = song.channel(-5, reverb=0.8, duck=0.3, fader={4: -16, 8: -6, 16: 0})
    song.play(held, orchestra.strings, range(4, 28), WHOLE_BAR, FULL_CHORD)
    pulse = song.channel(-6, pan=-0.35, reverb=0.6, fader={10: -10, 16: 0})
    short = orchestra.in_turn(orchestra.staccato)
    song.play(pulse, short, range(10, 28), EIGHTHS, ["24", "3"], transpose=12)
    brass = song.channel(-4, pan=0.2, reverb=0.8, duck=0.2, low_cut_hz=55, fader={14: -8, 22: 0})
    song.play(brass, orchestra.brass_swell, range(14, 28), WHOLE_BAR, ["013"])


def elegy_tune(song):
    sigh = "F#5:8 D5:4 C#5:2 D5:2 "
    fall = sigh + "B4:12 D5:4  G5:8 F#5:4 E5:4  C#5:16 "
    reach = sigh + "B5:8 A5:4 F#5:4  G5:6 F#5:2 E5:4 G5:4  F#5:8 "
    verse, climax = fall + reach + "C#5:8 ", fall + reach + "C#5:8 " + reach + "E5:4 A#5:4"
    piano = song.channel(-4, pan=0.15, reverb=0.9)
    song.tune(piano, orchestra.felt_piano, [0], verse + verse + climax)
    violins = song.channel(-1, pan=-0.15, reverb=0.8, fader={8: -12, 12: -5, 16: -1, 24: 0})
    song.tune(violins, orchestra.strings, [8], verse + climax)
    horns = song.channel(-3, pan=0.15, reverb=0.8, fader={16: -5, 22: 0})
    song.tune(horns, orchestra.horns, [16], climax, transpose=-12)


def elegy_drums(song):
    """Return the channel of the big drums."""
    big = song.channel(-1.5, reverb=0.5, low_cut_hz=35, fader={4: -15, 12: -7, 16: 0})
    large, middle = orchestra.taiko(56, 0.35), orchestra.taiko(110, 0.17)
    song.drum(big, large, range(4, 16), "x.......o.......")
    song.drum(big, large, range(16, 28), "x.....o.x.......")
    song.strike(big, large)
    toms = song.channel(-6, pan=-0.15, reverb=0.8, low_cut_hz=80, fader={12: -9, 16: -2, 24: 0})
    song.drum(toms, middle, range(12, 28), "....x.......x...")
    song.drum(toms, middle, range(15, 28, 4), "........xoo...o.")
    song.strike(toms, middle)
    # A snare on the backbeat, which the cymbal swells would otherwise hide.
    snares = song.channel(-16, pan=0.2, reverb=0.6, fader={12: -12, 16: 0})
    song.drum(snares, instruments.snare(), range(12, 28), "....o.......x...")
    booms = song.channel(-7, reverb=0.4, low_cut_hz=25)
    song.drum(booms, orchestra.boom(), [16, 20, 24], DOWNBEAT)
    mark_phrases(song, [16, 20, 24], level=-13)
    return big
