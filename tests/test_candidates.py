import numpy
import pytest
from markup import CONCEPT, UNDIRECTED, record
from spacy.training import Example

from bioie_spacy.annotations.scope import Scope, set_scope
from bioie_spacy.formats.docs import to_gold_doc
from bioie_spacy.relations.candidates import TooManyPairsError, configure_candidates
from bioie_spacy.relations.knowledge import Knowledge, fingerprint, pair_key
from bioie_spacy.relations.layout import MAX_SEGMENT, Layout
from bioie_spacy.relations.schema import infer_schema
from bioie_spacy.relations.targets import get_targets
from bioie_spacy.training.scoring import score_relations


@pytest.fixture
def gold(plain):
    return lambda *arguments: plain(to_gold_doc(plain, record(*arguments)))


def schema(level="mention", directed=True, types=("A", "B")):
    return {"R": {"level": level, "directed": directed, "types": [list(types)]}}


def suggest(doc, labels, **limits):
    return configure_candidates(**limits)(Layout(doc), labels)


def names(candidates):
    return [(c.head.mentions[0].span.text, c.tail.mentions[0].span.text) for c in candidates]


def test_mention_pairs_stay_within_a_sentence(gold):
    doc = gold("[X1|B] met [X2|A]. [X3|A] met [X4|B] and [X5|C].")
    assert names(suggest(doc, schema())) == [("X2", "X1"), ("X3", "X4")]


@pytest.mark.parametrize(("directed", "count"), [(True, 2), (False, 1)])
def test_a_pair_of_one_type_is_asked_both_ways_only_if_directed(gold, directed, count):
    assert len(suggest(gold("[X|A] met [Y|A]."), schema(directed=directed, types="AA"))) == count


def test_concepts_gather_mentions_by_id_or_else_by_name(gold):
    doc = gold(
        "[Aspirin|A|a] and [ASA|A|a] were given. Then [kidney injury|B] ([KI|B]) came. "
        "[Kidney injuries|B] and [head and back pain|B|h|b] followed."
    )
    found = [(c.head.id, c.tail.id, len(c.tail.mentions)) for c in suggest(doc, schema("concept"))]
    assert found == [("a", None, 3), ("a", "h", 1), ("a", "b", 1)]


@pytest.mark.parametrize("level", ["mention", "concept"])
@pytest.mark.parametrize("stop", [".", ""])
def test_work_is_linear_in_a_long_text(gold, level, stop):
    def words_read(count):
        filler = "and so on " * 10
        doc = gold(" ".join(f"[X|A|a{i}] {filler}[Y|B|b{i}]{stop}" for i in range(count)))
        layout, candidates = Layout(doc), suggest(doc, schema(level))
        assert candidates[-1].tail.id == f"b{count - 1}"
        sizes = [sum(numpy.diff(layout.segments[i])[0] for i in c.window) for c in candidates]
        assert max(sizes) <= 2 * MAX_SEGMENT
        return sum(sizes)

    assert words_read(200) < 2.2 * words_read(100)


def test_too_many_pairs_are_refused(gold):
    with pytest.raises(TooManyPairsError, match="more than 50"):
        suggest(gold("[x|A] [y|B] " * 10), schema(), max_candidates=50)


def test_targets_tell_unrelated_from_unannotated(gold):
    doc = gold("[X|A] met [Y|B] and [Z|B].", ("R", 0, 1), ("S", 0, 1))
    candidates = suggest(doc, infer_schema(doc._.relations))
    assert get_targets(doc, candidates, "RS").tolist() == [[1, 1], [0, 0]]
    set_scope(doc, Scope(relations=["R"]))
    assert numpy.isnan(get_targets(doc, candidates, "RS")).tolist() == [[False, True]] * 2


def test_an_undirected_target_holds_either_way(gold):
    doc = gold("[X|A] met [Y|A].", ("R", 1, 0, UNDIRECTED))
    assert get_targets(doc, suggest(doc, infer_schema(doc._.relations)), "R").tolist() == [[1]]


def test_a_label_of_two_levels_is_refused(gold):
    doc = gold("[X|A] met [Y|B].", ("R", 0, 1), ("R", 0, 1, CONCEPT))
    with pytest.raises(ValueError, match="one level"):
        infer_schema(doc._.relations)


def test_a_document_is_left_out_of_its_own_pair_counts(plain):
    one, other = plain("One."), plain("Other.")
    knowledge = Knowledge()
    knowledge.observe(one, [("a", "b", True)])
    knowledge.observe(other, [("a", "b", False)])
    counts = [knowledge.counts(pair_key("a", "b"), fingerprint(d)) for d in (one, plain("New."))]
    assert counts == [(0, 1), (1, 1)]


def test_a_relation_that_a_narrower_one_implies_is_dropped(gold):
    text = "[X|A|x] and [Y|A|y] caused [renal disease|B|broad], a [nephritis|B|narrow]."
    relations = gold(
        text, *[("R", *pair, CONCEPT) for pair in [(0, 2), (0, 3), (1, 2)]]
    )._.relations
    knowledge = Knowledge({"narrow": ["middle"], "middle": ["broad"]})
    assert knowledge.most_specific(relations) == relations[1:]


def test_scores_count_every_gold_relation_within_the_scope(gold):
    text = "[X|A] met [Y|B]. [Z|B] left."
    reference = gold(text, ("UP", 0, 1), ("UP", 0, 2))
    set_scope(reference, Scope(relations=["UP"], groups={"RAISES": "UP", "BOOSTS": "UP"}))
    predicted = gold(text, ("RAISES", 0, 1), ("BOOSTS", 0, 1), ("OTHER", 0, 2))
    scores = score_relations([Example(predicted, reference)])
    assert (scores["spans_relations_p"], scores["spans_relations_r"]) == (1, 0.5)
    assert list(scores["spans_relations_per_type"]) == ["UP"]
