"use strict";
const { records, graph, lowScore } = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const FIELD_NAMES = { size_mm: "Size (mm)", t: "T", n: "N", m: "M" };
const COLOURED = ["CHEMICAL", "DISEASE", "GENE"];
let shown = null; // The record on view.
let picked = null; // The ids of the documents behind a part of the graph.

// Strings among the children become text nodes, so nothing in a record is ever read as HTML.
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children.filter((child) => child || child === 0));
  return element;
}

function makeSvg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const colour = (label) => (COLOURED.includes(label) ? label : "");
const mention = (label, text) => make("span", `mention ${colour(label)}`, text);
const badge = (kind, text) => make("span", `badge ${kind}`, text);
const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const relationsOf = (record) => record.relations.filter((r) => r.score >= byId("score").value);
const legend = (labels) => [...new Set(labels)].sort().flatMap((l) => [" ", mention(l, l.toLowerCase())]);

function choose(button) {
  for (const other of button.parentNode.querySelectorAll(".chosen")) other.classList.remove("chosen");
  button.classList.add("chosen");
}

// The text, cut wherever a mention or a piece of evidence starts or ends. Offsets count code points.
function cutText(record, characters) {
  const findings = Object.values(record.findings).flatMap((f) => [f, ...(f.alternatives ?? [])]);
  const evidence = findings.flatMap((finding) => finding.evidence);
  const entities = [...(record.entities ?? [])].sort((a, b) => b.end - b.start - (a.end - a.start));
  const title = record.sections?.find((section) => section.name.toLowerCase() === "title");
  const cuts = [0, characters.length, title?.end ?? 0, ...evidence.flat()]
    .concat(entities.flatMap((e) => [e.start, e.end]), record.relations.flatMap((r) => r.evidence.flat()));
  const starts = [...new Set(cuts)].sort((a, b) => a - b);
  const index = new Map(starts.map((start, i) => [start, i]));
  const pieces = starts.slice(1).map((end, i) => make("span", "", characters.slice(starts[i], end).join("")));
  const within = (start, end) => pieces.slice(index.get(start), index.get(end));
  for (const entity of entities) {
    for (const piece of within(entity.start, entity.end)) {
      piece.className = `mention ${colour(entity.label)}`;
      piece.title = [entity.label, ...(entity.ids ?? [])].join(" ");
    }
  }
  for (const place of evidence) for (const piece of within(...place)) piece.classList.add("evidence");
  if (title) for (const piece of within(0, title.end)) piece.classList.add("title");
  return { pieces, within };
}

function result(text, places, mentions, ...children) {
  const button = make("button", "result", ...children);
  button.onclick = () => {
    choose(button);
    for (const piece of text.pieces) piece.classList.remove("lit", "argument");
    const lit = places.flatMap((place) => text.within(...place));
    const named = mentions.flatMap((entity) => text.within(entity.start, entity.end));
    for (const piece of places.length ? lit : named) piece.classList.add("lit");
    for (const piece of named) piece.classList.add("argument");
    (lit[0] ?? named[0])?.scrollIntoView({ block: "nearest" });
  };
  return button;
}

const score = (value) => make("span", "score", value.toFixed(2));

function relationResults(record, text, characters) {
  const relations = relationsOf(record).sort((a, b) => b.score - a.score);
  if (!relations.length) return [make("p", "quiet", record.deleted ? "This record is deleted." : "No relations.")];
  return relations.map((relation) => {
    const [heads, tails] = [relation.head, relation.tail].map((end) => end.map((i) => record.entities[i]));
    const name = ([entity], id) => mention(entity?.label, (entity && characters.slice(entity.start, entity.end).join("")) || id || "?");
    return result(
      text, relation.evidence, [...heads, ...tails], score(relation.score),
      name(heads, relation.head_id), make("span", "label", relation.label), name(tails, relation.tail_id),
      make("small", "", `${relation.head_id ?? "unlinked"} → ${relation.tail_id ?? "unlinked"}`),
    );
  });
}

function findingResults(record, text) {
  const results = [];
  if (record.reasons.length) results.push(make("p", "reasons", `Needs review: ${record.reasons.join("; ")}.`));
  const row = (label, finding, ...badges) => result(
    text, finding.evidence, [], score(finding.score), make("span", "field", label),
    make("b", "", `${finding.prefix ?? ""}${finding.value ?? "no code"}`.replace("_", " ")), finding.name && ` ${finding.name}`,
    finding.basis === "inferred" && badge("inferred", "inferred"), ...badges,
    finding.rule && make("small", "", finding.rule),
  );
  const low = (value) => value < lowScore && badge("low", "low score");
  if (record.type) {
    const [value, name, score] = record.type;
    const evidence = ["organ", "histology"].flatMap((field) => record.findings[field]?.evidence ?? []);
    results.push(row("Cancer type", { value, name, score, evidence }, low(score)));
  }
  for (const [field, finding] of Object.entries(record.findings)) {
    const label = FIELD_NAMES[field] ?? field[0].toUpperCase() + field.slice(1).replace("_", " ");
    const rivals = finding.alternatives ?? [];
    const conflicts = rivals.length > 0 && record.flags.some((flag) => flag !== "metastatic_specimen");
    results.push(row(label, finding, low(finding.score), conflicts && badge("conflict", "conflicting")));
    for (const rival of rivals) {
      results.push(row("or", rival));
      results.at(-1).classList.add("rival");
    }
  }
  return results;
}

function show(record) {
  shown = record;
  const characters = Array.from(record.text);
  const text = cutText(record, characters);
  const about = Object.entries(record.meta).map(([key, value]) => `${key}: ${value}`);
  const body = make("section", "", record.text_removed && make("span", "quiet", "The text was left out."));
  for (const piece of text.pieces) body.append(piece);
  const results = make("section", "", ...(record.report ? findingResults : relationResults)(record, text, characters));
  [body.id, results.id] = ["text", "results"];
  const labels = legend((record.entities ?? []).map((entity) => entity.label));
  const header = make("header", "", make("h1", "", String(record.id)), ...labels, " ", make("small", "", [...about, record.model].filter(Boolean).join(" · ")));
  byId("main").replaceChildren(header, body, results);
}

function showGraph() {
  shown = null;
  const radius = 290;
  const point = (node) => `${radius * node.x} ${radius * node.y}`;
  const pick = (name, edges) => () => {
    picked = new Set(edges.flatMap((edge) => edge.ids));
    byId("clear").textContent = `✕ ${name}`;
    filter();
  };
  const paths = graph.edges.map((edge) => {
    const [head, tail] = [graph.nodes[edge.head], graph.nodes[edge.tail]];
    const name = `${head.name} ${edge.label} ${tail.name}`;
    const bend = point({ x: (head.x + tail.x) / 3, y: (head.y + tail.y) / 3 });
    const attributes = { d: `M ${point(head)} Q ${bend} ${point(tail)}`, "stroke-width": 1.5 + Math.log2(edge.ids.length) };
    const path = makeSvg("path", attributes, makeSvg("title", {}, `${name}: ${plural(edge.ids.length, "document")}`));
    path.onclick = pick(name, [edge]);
    return path;
  });
  const nodes = graph.nodes.map((node, i) => {
    const left = node.x < 0;
    const angle = (Math.atan2(node.y, node.x) * 180) / Math.PI + (left ? 180 : 0);
    const name = node.name.length > 26 ? `${node.name.slice(0, 25)}…` : node.name;
    const label = makeSvg("text", { x: left ? -10 : 10, dy: "0.35em", "text-anchor": left ? "end" : "start" }, name);
    const attributes = { class: colour(node.type), transform: `translate(${point(node)}) rotate(${angle})` };
    const group = makeSvg("g", attributes, makeSvg("title", {}, `${node.name} (${node.id})`), makeSvg("circle", { r: 5 }), label);
    const touches = (edge) => edge.head === i || edge.tail === i;
    group.onclick = pick(node.name, graph.edges.filter(touches));
    group.onmouseenter = () => paths.forEach((path, j) => path.classList.toggle("lit", touches(graph.edges[j])));
    return group;
  });
  const note = ` The ${graph.edges.length} best supported of ${plural(graph.total, "edge")}. Click a concept or an edge to list its documents.`;
  const header = make("header", "", make("h1", "", "Graph"), ...legend(graph.nodes.map((node) => node.type)), make("small", "", note));
  byId("main").replaceChildren(header, makeSvg("svg", { viewBox: "-540 -540 1080 1080" }, ...paths, ...nodes));
}

const kindsOf = (record) => (record.report ? [record.type?.[0] ?? "No cancer type"] : relationsOf(record).map((r) => r.label));

function searchable(record) {
  const findings = Object.values(record.findings).flatMap((finding) => [finding.value, finding.name]);
  const ids = (record.entities ?? []).flatMap((entity) => entity.ids ?? []);
  record.words ??= [record.id, record.text.replace(/\s+/g, " "), ...ids, ...findings, ...Object.values(record.meta)].join(" ").toLowerCase();
  return record.words;
}

function listItem(record) {
  const values = ["malignancy", "organ", "histology"].map((field) => record.findings[field]).filter(Boolean);
  const summary = record.report ? values.map((f) => f.name ?? f.value).join(" · ") : record.text.slice(0, 120);
  const count = relationsOf(record).length;
  const mark = record.reasons?.length ? badge("review", "review") : count > 0 && badge("", plural(count, "relation"));
  const button = make("button", record === shown ? "chosen" : "", make("b", "", String(record.id)), mark, make("small", "", summary));
  button.onclick = () => {
    choose(button);
    show(record);
  };
  return button;
}

function filter() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const kind = byId("kind").value;
  const kept = records.filter((record) =>
    (!picked || picked.has(String(record.id))) &&
    (!byId("review").checked || record.reasons?.length) &&
    (!kind || kindsOf(record).includes(kind)) &&
    (byId("score").value === "0" || record.report || relationsOf(record).length) &&
    words.every((word) => searchable(record).includes(word)));
  if (shown && kept.length) show(kept.includes(shown) ? shown : kept[0]);
  byId("lowest").value = byId("score").value;
  byId("clear").hidden = !picked;
  byId("count").textContent = `${kept.length} of ${records.length}`;
  byId("list").replaceChildren(...kept.map(listItem));
}

if (records.length) show(records[0]);
else byId("main").append(make("header", "quiet", "There are no documents."));
if (records.length > 1) {
  byId("corpus").hidden = false;
  byId("review-filter").hidden = !records.some((record) => record.report);
  byId("score-filter").hidden = byId("show-graph").hidden = !graph.total;
  for (const kind of [...new Set(records.flatMap(kindsOf))].sort()) byId("kind").append(new Option(kind, kind));
  for (const id of ["search", "kind", "review", "score"]) byId(id).oninput = filter;
  byId("show-graph").onclick = showGraph;
  byId("clear").onclick = () => {
    picked = null;
    filter();
  };
  filter();
}
