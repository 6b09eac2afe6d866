import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoTokenizer

from bioie_spacy.components.mentions import from_tags, to_tags
from bioie_spacy.models.pieces import split_into_pieces
from bioie_spacy.networks.mentions import TAGS
from bioie_spacy.text.abbreviations import find_abbreviations
from bioie_spacy.text.gazetteer import find_names, hash_names
from bioie_spacy.text.normalise import normalise

TEXT = st.text("ab AB12α.,-()/\n\t'", max_size=120)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Cisplatin-induced", "Cisplatin - induced"),
        ("Na+/K+-ATPase", "Na + / K + - ATPase"),
        ("[3H]dopamine", "[ 3H ] dopamine"),
        ("1,25-dihydroxyvitamin D.", "1,25 - dihydroxyvitamin D ."),
        ("(n=8)", "( n = 8 )"),
        ("0.5 mg i.p. vs. saline", "0.5 mg i.p. vs. saline"),
    ],
)
def test_tokens(plain, text, tokens):
    assert [token.text for token in plain(text)] == tokens.split()


@pytest.mark.parametrize(
    "sentences",
    [
        ["It grew in E. coli at 0.5 mM. ", "p53 was absent."],
        ["Rats got 5 mg i.p. daily. ", "None died."],
        ["It fell (see Fig. 2.) ", "Then it rose."],
        ["A title with no stop\n\n", "The body."],
        ["A line is\nwrapped here.\n", "Another follows."],
        ["A space was lost.", "The text goes on."],
    ],
)
def test_sentences(plain, sentences):
    assert [s.text_with_ws for s in plain("".join(sentences)).sents] == sentences


@given(TEXT)
def test_tokens_and_sentences_keep_the_text(plain, text):
    assert "".join(sentence.text_with_ws for sentence in plain(text).sents) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We saw acute kidney injury (AKI) in two.", {"AKI": "acute kidney injury"}),
        ("Rats got 5-hydroxytryptamine (5-HT; 2 mg).", {"5-HT": "5-hydroxytryptamine"}),
        ("It was drug-induced liver injury (DILI).", {"DILI": "drug-induced liver injury"}),
        ("Ten rats (n=10) got saline (XYZ).", {}),
        ("(AKI) opens the text, and a bracket ends it (", {}),
    ],
)
def test_abbreviations(plain, text, expected):
    assert {short: long.text for short, long in find_abbreviations(plain(text)).items()} == expected


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        ("TNF-α", "tnf alpha", True),
        ("Haemorrhages", "hemorrhage", True),
        ("Sjögren's syndrome", "Sjogren Syndrome", True),
        ("diarrhoea", "diarrhea", True),
        ("neuropathies", "neuropathy", True),
        ("hypotension", "hypertension", False),
        ("IL-1", "IL-10", False),
    ],
)
def test_normalise(a, b, same):
    assert (normalise(a) == normalise(b)) is same


def test_gazetteer_takes_the_longest_match_on_token_boundaries():
    names = hash_names(["renal failure", "acute renal failure", "IL", "IL-6"])
    tokens = ["Acute", "renal", "failure", "with", "IL6", "and", "IL2"]
    assert find_names(tokens, [names, hash_names([])]) == [[range(3), range(4, 5)], []]


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(1, 4)), max_size=6))
def test_tags_round_trip(gaps_and_sizes):
    mentions, end = [], 0
    for gap, size in gaps_and_sizes:
        mentions.append(range(end + gap, end := end + gap + size))
    found = from_tags(numpy.eye(TAGS)[to_tags(mentions, end + 1)], 0.5)
    assert sorted((words for words, _ in found), key=min) == mentions


@pytest.fixture(scope="module")
def pieces_of(tiny_encoder):
    return AutoTokenizer.from_pretrained(tiny_encoder)


@given(text=TEXT.filter(bool), window=st.integers(3, 40))
def test_windows_drop_no_piece_and_align_each_word(plain, pieces_of, text, window):
    doc = plain(text)
    pieces = split_into_pieces(pieces_of, doc, window)
    assert max(map(len, pieces.windows)) <= window
    kept = [piece for ids in pieces.windows for piece in ids[1:-1]]
    assert kept == pieces_of(text, add_special_tokens=False)["input_ids"]
    flat = numpy.concatenate(pieces.windows)
    for token in doc:
        aligned = pieces_of.convert_ids_to_tokens(flat[pieces.align[token.i].data.ravel()].tolist())
        if not token.is_space and "[UNK]" not in aligned:
            assert token.lower_ in "".join(piece.removeprefix("##") for piece in aligned)
