"""Hypothesis strategies that mirror the grammar."""

from hypothesis import strategies as st

_faces = st.builds("{}{}".format, st.sampled_from(["", "<", "<=", ">", ">=", "="]), st.integers(0, 7))
modifiers = st.one_of(
    st.builds("{}{}".format, st.sampled_from(["kh", "kl", "k", "dl", "dh", "d", "pl", "ph"]), st.integers(0, 2)),
    st.builds("{}{}".format, st.sampled_from(["ro", "rr", "!", "e"]), _faces),
    st.builds("{}{}".format, st.sampled_from(["mi", "ma", "min", "max"]), st.integers(0, 7)),
    st.just("!"),
)
_endings = st.just("") | _faces.map("cs{}".format)


def dice(counts=("", 0, 2, 4, 30), sides=(1, 4, 6, 20, "%", "F"), steps=modifiers):
    return st.builds(
        "{}d{}{}{}".format,
        st.sampled_from(counts),
        st.sampled_from(sides),
        st.lists(steps, max_size=3).map("".join),
        _endings,
    )


expressions = st.recursive(
    dice() | st.integers(0, 999).map(str),
    lambda inner: st.one_of(
        st.builds("{}{}{}".format, inner, st.sampled_from(["+", " - ", "*", "/", " × ", "−", "+-"]), inner),
        inner.map("({})".format),
        inner.map("{}[Fire *hot*]".format),
    ),
    max_leaves=6,
)
rolls = st.builds(
    "{}{}{}{}".format,
    st.sampled_from(["", "", "secret ", "3x ", "100#"]),
    expressions,
    st.sampled_from(["", "", "+1d20 adv", " vs 15", " DC -2"]),
    st.sampled_from(["", " dodge check", " @everyone **hi**", " Will # with +2"])
    | st.text(max_size=8).map(" {}".format),
)

_WORDS = """
    vs by hit save rolled total crit anyway autohit stun lethal all , : # " ' + - ( ) 0 1 2 20 +5 -3 x2 4d6 d20+7 12+8
    Ogre Goblin Knight Troll greatclub sword toughness fort defense hidden mine owner me from name none rounds minutes
    hurt dead dying disabled paralysed minion hero penetrating compare seed track save mm3e boxes 3/2/1/1 confirm @ `
    999999999999999999999 <@5> <#5> 🐉 ² "" full
"""


def garbled_line(random):
    """Not a strategy, since Hypothesis takes longer to draw a line than the game takes to refuse it."""

    def noise():
        points = (random.randrange(random.choice([0x80, 0x800, 0xD800, 0x110000])) for _ in range(random.randint(0, 3)))
        return "".join(map(chr, points)).encode(errors="ignore").decode()

    noisy = random.choice([0, 0.4])
    count = random.randint(0, 7)
    return " ".join(noise() if random.random() < noisy else random.choice(_WORDS.split()) for _ in range(count))
