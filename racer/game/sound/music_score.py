"""The score of the menu music: a tune in A minor, with its chords, bass lines and drum patterns.

Melodies and bass lines are strings of space-separated symbols. Each symbol lasts an eighth note in a melody,
and a sixteenth in a bass line. `-` sustains the previous note, and `.` is a rest.
"""

from collections.abc import Iterator
from typing import NamedTuple

BEATS_PER_MINUTE = 112
STEPS_PER_BEAT = 4
STEPS_PER_BAR = 16

CHORDS = {
    "Am": "A1 G3 B3 C4 E4",
    "F": "F1 A3 C4 E4 G4",
    "C": "C2 G3 C4 D4 E4",
    "G": "G1 G3 B3 D4 E4",
    "Dm": "D2 A3 C4 D4 F4",
    "Em": "E2 G3 B3 D4 E4",
    "E": "E2 G#3 B3 D4 E4",
    "Bb": "A#1 A3 A#3 D4 F4",
}
"""The note names of each chord in the menu music: a bass note, then four upper notes.

The upper notes are chosen to move as little as possible from one chord to the next.
"""
ARPEGGIO = (0, 2, 3, 1, 2, 3, 0, 2, 3, 1, 2, 3, 1, 3, 2, 1)
"""Which of a chord's four upper notes the arpeggio plays on each sixteenth note of a bar.

The notes mostly fall in groups of three, which cut across the four sixteenths of each beat.
"""

VERSE = """
    E5 - - D5 C5 - B4 C5 | A4 - - - . . A4 C5 | G5 - - E5 D5 - C5 E5 | D5 - - - . . B4 D5 |
    E5 - - D5 C5 - B4 C5 | A5 - - G5 E5 - C5 E5 | F5 - - E5 D5 - C5 D5 | B4 - - - G#4 - B4 -"""
CHORUS = """
    A5 - - G5 - - A5 C6 | B5 - - G5 - - D5 - | G5 - - E5 - - G5 B5 | A5 - - E5 - - C5 - |
    F5 - - E5 - - F5 A5 | G5 - - D5 - - G5 F5 | E5 - - G5 - - C6 - | B5 - - - G#5 - E5 -"""
BRIDGE = """
    A5 - - - F5 - E5 D5 | E5 - - - - - C5 - | D5 - F5 - A5 - - G5 | A5 - - - - - . . |
    A5 - - - F5 - A5 C6 | B5 - - - A5 - E5 - | F5 - - - D5 - F5 - | E5 - - - G#5 - B5 -"""
ENDING = "A5 - - - - - - - | . . . . E5 - C5 - | E5 - - - - - - - | . . . . D5 - B4 -"

BASS_LINES = {
    "": ".",
    "long": "0 - - - - - - - - - - - - - 12 -",
    "groove": "0 - . 0 . . 12 . 0 - . 0 . 7 12 .",
    "driving": "0 . 12 0 0 . 12 . 0 . 12 0 0 . 12 7",
}
"""One-bar bass patterns by name. Each number is a note, in semitones above the chord's bass note."""
DRUMS = {
    "": {},
    "light": {"kick": "X.......X.......", "hat": "..x...x...x...x."},
    "verse": {"kick": "X.....x.X.......", "snare": "....X.......X...", "hat": "x.X.x.X.x.X.x.Xx"},
    "chorus": {
        "kick": "X...X...X...X...",
        "snare": "....X.......X...",
        "hat": "xx.xxx.xxx.xxx.x",
        "open_hat": "..X...X...X...X.",
    },
    "half": {"kick": "X.........x.....", "snare": "........X.......", "hat": "x.x.x.x.x.x.x.xx"},
}
FILL = {"kick": "X.....x.X.......", "snare": "....X...x.xx.xXX", "tom": ".........X..X..."}
"""The drum pattern for the last bar of a section of the menu music.

Each character is a sixteenth note: `X` is a loud hit, `x` is a soft hit, and `.` is a rest.
"""


class MusicSection(NamedTuple):
    """A run of bars that share one arrangement.

    `voices` lists the instruments that play the melody, each with a transposition in semitones.
    """

    chords: str
    melody: str
    voices: tuple[tuple[str, int], ...]
    bass: str
    drums: str
    arpeggio: float
    """Volume of the arpeggio, from 0 (not played) to 1."""


_VERSE_CHORDS = "Am F C G Am F Dm E"
_CHORUS_CHORDS = "F G Em Am Dm G C E"
FORM = (
    MusicSection("Am F Am G", "", (), "long", "light", 1.0),
    MusicSection(_VERSE_CHORDS, VERSE, (("bell", 0),), "groove", "verse", 0.0),
    MusicSection(_VERSE_CHORDS, VERSE, (("lead", 0),), "groove", "verse", 0.7),
    MusicSection(_CHORUS_CHORDS, CHORUS, (("lead", 0),), "driving", "chorus", 1.0),
    MusicSection("Dm Am Bb F Dm Am Bb E", BRIDGE, (("bell", 0),), "long", "half", 0.5),
    MusicSection(_CHORUS_CHORDS, CHORUS, (("lead", -12), ("bell", 0)), "driving", "chorus", 1.0),
    MusicSection("Am F Am G", ENDING, (("bell", 0),), "", "", 0.6),
)


class MusicNote(NamedTuple):
    """One note or drum hit of the menu music.

    `step` is its start time and `steps` is its length, both in sixteenth notes. `pitch` is a MIDI note
    number.
    """

    step: int
    instrument: str
    pitch: int = 0
    steps: int = 1
    gain: float = 1.0


def midi(name: str) -> int:
    """Return the MIDI number of a note name such as `G#4`."""
    semitone = "C D EF G A B".index(name[0])
    if "#" in name:
        semitone += 1
    octave = int(name[-1])
    return semitone + 12 * (octave + 1)


def _parse_line(line: str) -> Iterator[tuple[int, str, int]]:
    """Yield (start, symbol, length) for each note in the text of a melody or bass line.

    The start and the length are counted in symbols. For example, "E5 - . D5" gives (0, "E5", 2) and (3, "D5",
    1).
    """
    words = line.replace("|", " ").split()
    for start, word in enumerate(words):
        if word not in "-.":
            end = start + 1
            while end < len(words) and words[end] == "-":
                end += 1
            yield start, word, end - start


def _section_notes(section: MusicSection) -> Iterator[MusicNote]:
    chords = section.chords.split()
    for start, name, length in _parse_line(section.melody):
        for instrument, shift in section.voices:
            yield MusicNote(2 * start, instrument, midi(name) + shift, 2 * length)
    if section.drums in ("chorus", "half", ""):
        yield MusicNote(0, "cymbal")
    for bar, chord in enumerate(chords):
        first = bar * STEPS_PER_BAR
        root, *voices = map(midi, CHORDS[chord].split())
        yield from (MusicNote(first, "pad", voice, STEPS_PER_BAR) for voice in voices)
        for start, semitones, length in _parse_line(BASS_LINES[section.bass]):
            yield MusicNote(first + start, "bass", root + int(semitones), length)
        if section.arpeggio:
            for step, voice in enumerate(ARPEGGIO):
                accent = 0.6 if step % 3 else 1.0
                yield MusicNote(first + step, "pluck", voices[voice] + 12, 1, accent * section.arpeggio)
        is_last_bar = bar == len(chords) - 1
        pattern = FILL if section.drums and is_last_bar else DRUMS[section.drums]
        for drum, hits in pattern.items():
            for step, hit in enumerate(hits):
                if hit != ".":
                    yield MusicNote(first + step, drum, gain=1.0 if hit == "X" else 0.55)


def score() -> list[list[MusicNote]]:
    """Return the whole of the menu music, as one list per beat of the notes that start in that beat.

    Each note's `step` is counted from the start of its own beat.
    """
    beats: list[list[MusicNote]] = []
    for section in FORM:
        first = len(beats)
        beats += [[] for _ in range(len(section.chords.split()) * STEPS_PER_BAR // STEPS_PER_BEAT)]
        for note in _section_notes(section):
            beat, step = divmod(note.step, STEPS_PER_BEAT)
            beats[first + beat].append(note._replace(step=step))
    return beats
