//! The law of saving: changing one key changes that key's text alone.

use hf_forge::Recipe;
use hf_grid::Seed;
use hf_io::yaml::{parse, rewrite};
use hf_level::Level;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

/// Types documents as people do, in a mixture of styles that follows from a seed.
struct Typist {
    seed: Seed,
    choices: u64,
    is_json: bool,
    text: String,
    /// Each scalar's JSON pointer, and where its text is.
    scalars: Vec<(String, std::ops::Range<usize>)>,
    /// Each comment, with the pointer of the entry that it is on or above.
    comments: Vec<(String, String)>,
}

impl Typist {
    fn document(case: u64) -> (Self, Value) {
        let (text, scalars, comments) = (String::new(), Vec::new(), Vec::new());
        let mut typist = Self {
            seed: Seed::new(case),
            choices: 0,
            is_json: case.is_multiple_of(5),
            text,
            scalars,
            comments,
        };
        let value = if typist.is_json || typist.pick(5) == 0 {
            typist.flow("", true, 0, 0)
        } else {
            let start = ["", "# Über.\n", "---\n"][typist.pick(3)];
            typist.text += start;
            typist.block("", true, 0, 0, true)
        };
        let end = if typist.is_json { "\n" } else { ["\n", "\n# The end."][typist.pick(2)] };
        typist.text += end;
        (typist, value)
    }

    fn pick(&mut self, count: usize) -> usize {
        self.choices += 1;
        (self.seed.mix(self.choices).bits() % count as u64) as usize
    }

    /// Sometimes writes a comment, after `before`.
    fn comment(&mut self, before: &str, pointer: &str) -> bool {
        let is_written = !self.is_json && self.pick(3) == 0;
        if is_written {
            let comment = format!("# née {}, [it's]: \"so\";", self.comments.len());
            self.text += &format!("{before}{comment}");
            self.comments.push((comment, pointer.to_owned()));
        }
        is_written
    }

    fn scalar(&mut self, pointer: &str) -> Value {
        let n = self.scalars.len();
        let (typed, value) = match self.pick(if self.is_json { 3 } else { 6 }) {
            0 => (format!("{n}"), json!(n)),
            1 => (format!("{n}.50"), json!(n as f64 + 0.5)),
            2 => (format!("\"é # {n}, }}\""), json!(format!("é # {n}, }}"))),
            3 => (format!("'it''s {n}'"), json!(format!("it's {n}"))),
            4 => ("~".to_owned(), Value::Null),
            _ => (format!("old mill#{n}"), json!(format!("old mill#{n}"))),
        };
        self.scalars.push((pointer.to_owned(), self.text.len()..self.text.len() + typed.len()));
        self.text += &typed;
        value
    }

    fn flow(&mut self, pointer: &str, is_map: bool, indent: usize, depth: usize) -> Value {
        let line = format!("\n{:1$}", "", indent + 2);
        let (space, count) =
            (["", " ", &line][self.pick(3)].to_owned(), self.pick(4) + usize::from(depth == 0));
        let has_last_comma = !self.is_json && self.pick(4) == 0;
        self.text.push(if is_map { '{' } else { '[' });
        let mut entries = Vec::new();
        for index in 0..count {
            let own = format!("{pointer}/{}{index}", if is_map { "k" } else { "" });
            self.text += &space;
            if space == line && self.comment("", &own) {
                self.text += &line;
            }
            if is_map {
                self.text += &if self.is_json {
                    format!("\"k{index}\":{}", &" "[..space.len().min(1)])
                } else {
                    format!("k{index}: ")
                };
            }
            entries.push(match self.pick(4) {
                kind @ (0 | 1) if depth < 3 => self.flow(&own, kind == 0, indent + 2, depth + 1),
                _ => self.scalar(&own),
            });
            self.text += if index + 1 < count || has_last_comma { "," } else { "" };
            if space == line {
                self.comment("  ", &own);
            }
        }
        self.text += &space;
        self.text.push(if is_map { '}' } else { ']' });
        collection(is_map, entries)
    }

    fn block(
        &mut self,
        pointer: &str,
        is_map: bool,
        indent: usize,
        depth: usize,
        starts_in_line: bool,
    ) -> Value {
        let (line, mut entries) = (format!("\n{:indent$}", ""), Vec::new());
        for index in 0..=self.pick(3) {
            let own = format!("{pointer}/{}{index}", if is_map { "k" } else { "" });
            if index > 0 || !starts_in_line {
                let blank = ["", "", "\n"][self.pick(3)];
                self.text += blank;
                self.comment(&line, &own);
                self.text += &line;
            }
            self.text += &if is_map { format!("k{index}:") } else { "-".to_owned() };
            let (kind, inner_is_map) =
                (self.pick(if depth < 3 { 6 } else { 3 }), self.pick(2) == 0);
            let gap = [" ", "   "][self.pick(2)];
            entries.push(match kind {
                0 | 1 | 3 => {
                    self.text += gap;
                    let value = if kind == 3 {
                        self.flow(&own, inner_is_map, indent, depth + 1)
                    } else {
                        self.scalar(&own)
                    };
                    self.comment(gap, &own);
                    value
                }
                2 => {
                    self.text += " |";
                    self.comment(gap, &own);
                    self.text += &format!("{line}   ##.{line}   # #");
                    let feeds = ["", "\n"][self.pick(2)];
                    self.text += feeds;
                    json!("##.\n# #\n")
                }
                _ if !is_map => {
                    self.text += gap;
                    self.block(&own, inner_is_map, indent + 1 + gap.len(), depth + 1, true)
                }
                _ => {
                    self.comment(gap, &own);
                    let step = [2, 4, if inner_is_map { 1 } else { 0 }][self.pick(3)];
                    self.block(&own, inner_is_map, indent + step, depth + 1, false)
                }
            });
        }
        collection(is_map, entries)
    }
}

fn collection(is_map: bool, entries: Vec<Value>) -> Value {
    let keyed = |entries: Vec<Value>| {
        entries
            .into_iter()
            .enumerate()
            .map(|(at, value)| (format!("k{at}"), value))
            .collect::<Map<_, _>>()
    };
    if is_map { keyed(entries).into() } else { entries.into() }
}

fn pointers(value: &Value, own: String, all: &mut Vec<String>) {
    match value {
        Value::Object(map) => {
            map.iter().for_each(|(key, inner)| pointers(inner, format!("{own}/{key}"), all))
        }
        Value::Array(items) => items
            .iter()
            .enumerate()
            .for_each(|(at, inner)| pointers(inner, format!("{own}/{at}"), all)),
        _ => {}
    }
    all.push(own);
}

/// The characters that are neither spaces nor commas.
fn marks(text: &str) -> Vec<char> {
    text.chars().filter(|&c| !c.is_whitespace() && c != ',').collect()
}

/// Whether `longer` is `shorter` with one run put in.
fn has_one_insertion(shorter: &[char], longer: &[char]) -> bool {
    let start = shorter.iter().zip(longer).take_while(|(a, b)| a == b).count();
    longer.len() > shorter.len() && longer.ends_with(&shorter[start..])
}

#[test]
fn changing_a_value_changes_its_text_alone() {
    for case in 0..300 {
        let (mut typist, old) = Typist::document(case);
        assert_eq!(parse::<Value>(typist.text.as_bytes(), "test").unwrap(), old, "{}", typist.text);
        for _ in 0..typist.scalars.len().min(3) {
            let chosen = typist.pick(typist.scalars.len());
            let (pointer, bytes) = typist.scalars[chosen].clone();
            let (mut new, mut right) = (old.clone(), typist.text.clone());
            *new.pointer_mut(&pointer).unwrap() = json!(-7);
            right.replace_range(bytes, "-7");
            let feed = ["\n", "\r\n"][typist.pick(2)];
            let saved = rewrite(typist.text.replace('\n', feed).as_bytes(), &old, &new).unwrap();
            assert_eq!(saved, right.replace('\n', feed), "case {case}, {pointer}");
        }
    }
}

#[test]
fn adding_removing_renaming_and_moving_leave_all_else_as_typed() {
    for case in 0..1000 {
        let (mut typist, old) = Typist::document(case);
        let mut all = Vec::new();
        pointers(&old, String::new(), &mut all);
        all.retain(|pointer| {
            old.pointer(pointer).is_some_and(|value| value.is_object() || value.is_array())
        });
        let (pointer, mut new) = (all.swap_remove(typist.pick(all.len())), old.clone());
        let fresh = [json!(-7), json!("#.\n.#"), json!({"a": [{"b": -7}]})][typist.pick(3)].clone();
        let (action, at) = (typist.pick(3), typist.pick(12));
        let mut removed = None;
        match new.pointer_mut(&pointer).unwrap() {
            Value::Object(map) if action == 0 || map.is_empty() => {
                _ = map.insert(format!("k{}x", at % 4), fresh)
            }
            Value::Array(items) if action == 0 || items.is_empty() => {
                items.insert(at % (items.len() + 1), fresh)
            }
            Value::Object(map) => {
                let key = format!("k{}", at % map.len());
                let value = map.remove(&key).unwrap();
                match action == 1 && (value.is_object() || value.is_array()) {
                    true => _ = map.insert("renamed".into(), value),
                    false => removed = Some(format!("{pointer}/{key}")),
                }
            }
            Value::Array(items) => {
                let from = at % items.len();
                let item = items.remove(from);
                match action {
                    1 => items.insert(typist.pick(items.len() + 1), item),
                    // Of equal items, any may be the one that went.
                    _ => {
                        removed = Some(if items.contains(&item) {
                            pointer.clone()
                        } else {
                            format!("{pointer}/{from}")
                        })
                    }
                }
            }
            _ => unreachable!("only collections were kept"),
        }
        let (text, saved) = (&typist.text, rewrite(typist.text.as_bytes(), &old, &new).unwrap());
        let story = format!("case {case}, action {action} at {pointer}:\n{text}\nbecame\n{saved}");
        assert_eq!(parse::<Value>(saved.as_bytes(), "test").unwrap(), new, "{story}");
        let is_kept = |own: &str| {
            removed.as_ref().is_none_or(|gone| !format!("{own}/").starts_with(&format!("{gone}/")))
        };
        for (comment, _) in typist.comments.iter().filter(|comment| is_kept(&comment.1)) {
            assert_eq!(saved.matches(comment).count(), 1, "{comment} in {story}");
        }
        for (_, bytes) in typist.scalars.iter().filter(|scalar| is_kept(&scalar.0)) {
            assert!(saved.contains(&text[bytes.clone()]), "{} in {story}", &text[bytes.clone()]);
        }
        let was_empty = [json!({}), json!([])].contains(old.pointer(&pointer).unwrap());
        assert!(
            action != 0 || was_empty || has_one_insertion(&marks(text), &marks(&saved)),
            "{story}"
        );
        assert!(!typist.is_json || serde_json::from_str::<Value>(&saved).is_ok(), "{story}");
    }
}

/// Saves over `before` the document that `after` reads as, which must give just that text.
#[track_caller]
fn assert_saves<T: Serialize + DeserializeOwned>(before: &str, after: &str) {
    let [old, new] = [before, after].map(|text| parse::<T>(text.as_bytes(), "test").unwrap());
    assert_eq!(rewrite(before.as_bytes(), &old, &new).unwrap(), after);
}

#[track_caller]
fn assert_changes<T: Serialize + DeserializeOwned>(text: &str, changes: &[(&str, &str)]) {
    for (from, to) in changes {
        assert!(text.contains(from), "{from}");
        assert_saves::<T>(text, &text.replacen(from, to, 1));
    }
}

#[test]
fn a_recipe_gets_no_key_that_has_its_default() {
    let text = "\
seed: 0
palette:
  - {t: 0, h: 128.0, s: 0.46, v: 0.22}   # shade
  - {t: 1, h: 66, s: 0.58, v: 0.66}
layer_stack:
  # Damp.
  - {id: moss, type: speckle}
  - type: clouds
    opacity: 0.40
    palette: {colors: [2b4a1f, \"#4A7023\"]}  # greens
";
    assert_changes::<Recipe>(
        text,
        &[
            ("moss, ", "moss, opacity: 0.5, "),
            ("speckle}", "speckle, params: {softness: 0.77}}"),
            ("moss", "lichen"),
            ("speckle", "waves"),
            ("    opacity: 0.40\n", ""),
            ("greens\n", "greens\n  - {type: streaks, id: grass}\n"),
            ("layer_stack", "fill: {scale: 4}\nlayer_stack"),
            ("s: 0.46", "s: 0.5"),
            ("2b4a1f", "3c5a20"),
            ("#4A7023", "#5B8134"),
        ],
    );
}

#[test]
fn an_item_keeps_its_comments_when_it_is_renamed_changed_or_grouped() {
    let (first, second) = (
        "    # North.\n    - circle: {id: a, radius: 3.0, height: 2}  # low\n",
        "    - smooth: {}  # all over\n",
    );
    let text = format!("terrain:\n  edits:\n{first}{second}");
    assert_changes::<Level>(&text, &[("id: a", "id: hill"), ("smooth: {}", "smooth: {id: soft}")]);
    assert_saves::<Level>(
        &text,
        &format!("terrain:\n  edits:\n{second}{}", first.replace("height: 2", "height: 5")),
    );
    let deeper: String = first.lines().map(|line| format!("      {line}\n")).collect();
    assert_saves::<Level>(
        &text,
        &format!(
            "terrain:\n  edits:\n{second}    - group:\n        id: g\n        edits:\n{deeper}"
        ),
    );
    assert_saves::<Level>(
        &format!("{text}    - group: {{id: g}}\n"),
        &format!(
            "terrain:\n  edits:\n{second}    - group: {{id: g, edits: [\n            # North.\n            # low\n            {{circle: {{id: a, radius: 3, height: 2}}}}]}}\n"
        ),
    );
    assert_changes::<Level>(
        "materials:\n  # Ours.\n  slate:  # roofs\n    color: 445566  # wet\n",
        &[("slate", "stone")],
    );
}

#[test]
fn an_alias_is_written_out_only_where_it_no_longer_fits() {
    let text = "objects:\n  - &tree {id: a, at: &p [1, 2.0], angle: &q 9}  # first\n  - {id: b, at: *p, angle: *q}  # second\n  - {<<: *tree, id: c}\n";
    assert_changes::<Level>(
        text,
        &[
            ("*p,", "[3, 4],"),
            ("id: c", "id: c, angle: 5"),
            ("<<: *tree, id: c", "id: c, at: [1, 2]"),
        ],
    );
    let moved = text
        .replace("&p [1, ", "&p [7, ")
        .replace("*p", "[1, 2.0]")
        .replace("*tree", "{id: a, at: [1, 2.0], angle: 9}");
    assert_saves::<Level>(text, &moved);
}

#[test]
fn a_plan_stays_a_block() {
    let text = "buildings:\n  - at: [0, 0]\n    plan: |  # from above\n        ##.\n        ###\n\n    storeys: 2\n";
    let rows = "|  # from above\n        ##.\n        ###";
    assert_changes::<Level>(
        text,
        &[
            ("##.", "#.#"),
            (rows, "|-  # from above\n        ###"),
            (rows, "|4  # from above\n         #\n\n        ##"),
        ],
    );
    assert_saves::<Level>(
        "buildings:\n  - at: [0, 0]\n    plan: \"#\"  # hut\n",
        "buildings:\n  - at: [0, 0]\n    plan: |-  # hut\n      ##\n      ##\n",
    );
}

#[test]
fn json_keeps_its_layout_and_new_entries_take_it() {
    let old = json!({"objects": [{"at": [1, 2], "id": "a"}]});
    let new = json!({"objects": [{"at": [1, 2], "id": "b", "y": 3}, {"at": [5, 6]}]});
    let tabs = |value: &Value| format!("{value:#}").replace("  ", "\t");
    assert_saves::<Value>(&format!("{old:#}"), &format!("{new:#}"));
    assert_saves::<Value>(&tabs(&old), &tabs(&new));
    assert_saves::<Value>(&old.to_string(), &new.to_string());
    assert_saves::<Value>(&format!("{new:#}"), &format!("{old:#}"));
}

#[test]
fn rarer_forms_are_kept_too() {
    for (text, from, to) in [
        ("%YAML 1.2\n---\na: 1 # c\n...\n", "a: 1", "a: 2"),
        ("--- # c\n{a: 1}\n", "1", "1, b: 2"),
        ("a:   # c\n  # - old\nb: 1\n", "a:", "a: [1]"),
        ("a: 1 # c\nb:", "b:", "b: 2"),
        ("a: # c\n  -\n  - 2\n", "  -\n", "  - 1\n"),
        ("{a, b: , c: 1} # c", "a,", "a: 2,"),
        ("{a, b: , c: 1} # c", "b: ,", "b: 2 ,"),
        ("a: [b: 1, c: 2] # c\n", "2", "3"),
        ("a: !!str 1 # c\nb: &x !!int 2\n", "int 2", "int 3"),
        ("a: &x # c\n  b: 1\n", "1", "2"),
        ("a: one\n  two # c\nb: \"x\n  y\" # d\nc: 1\n", "c: 1", "c: 2"),
        ("a: >\n  one\n  two\n\n# c\nb: 1\n", "b: 1", "b: 2"),
        ("a: |+\n  #\n\n# c\nb: 1\n", "  #\n", "  ##\n"),
        ("a: | # c\n  #\nb: 1\n", "| # c\n  #\n", "|+ # c\n  #\n\n"),
        ("a: |\nb: 1 # c\n", "1", "2"),
        ("\"a b\" : 'x' # c\n", "x", "it''s"),
        ("a: [ 1\n   , 2 # c\n   ]\n", "1", "3"),
        ("a: 1 # c\r\nb: 2\nc: 3\r\n", "3", "4"),
        ("? a # c\n: 1\n", "1", "2"),
        ("a:\t1\t# c\n", "1", "2"),
        ("a: [ # c\n  ]\n", "# c\n", "# c\n    1\n"),
        ("a: [1, 2, # c\n  3, 4]\n", "3, ", ""),
        ("a: {b: 1, # c\n  # d\n  c: 2, e: 3}\n", "c: 2, ", ""),
        ("a:\n  - b: 1\n    # c\n    c: 2\n", "b: 1\n    ", ""),
    ] {
        assert_changes::<Value>(text, &[(from, to)]);
    }
}

/// Gives each of a document's first numbers another value in turn.
fn change_each_number<T: Serialize + DeserializeOwned>(text: &str) -> usize {
    let old: T = parse(text.as_bytes(), "test").unwrap();
    let data: Value = serde_json::from_str(&serde_json::to_string(&old).unwrap()).unwrap();
    let mut all = Vec::new();
    pointers(&data, String::new(), &mut all);
    all.retain(|pointer| {
        data.pointer(pointer).is_some_and(Value::is_number) && !pointer.ends_with("version")
    });
    let words = |text: &str| {
        text.split([' ', '\n', ',', '[', ']', '{', '}'])
            .filter(|word| !word.is_empty())
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    for pointer in all.iter().step_by(all.len() / 4 + 1) {
        let mut changed = data.clone();
        *changed.pointer_mut(pointer).unwrap() = json!(77);
        let saved =
            rewrite(text.as_bytes(), &old, &serde_json::from_value(changed).unwrap()).unwrap();
        let (before, after) = (words(text), words(&saved));
        let start = before.iter().zip(&after).take_while(|(a, b)| a == b).count();
        let end = before[start..]
            .iter()
            .rev()
            .zip(after[start..].iter().rev())
            .take_while(|(a, b)| a == b)
            .count();
        // A default becomes a key, under any sections that it needs.
        let (gone, new) = (&before[start..before.len() - end], &after[start..after.len() - end]);
        // An alias has to give way to the whole value that it stood for.
        let was_alias = matches!(gone, [word] if word.starts_with('*'));
        assert!(
            was_alias
                || gone.len() <= 1 && new.iter().all(|word| word == "77" || word.ends_with(':')),
            "{pointer}: {gone:?} became {new:?}"
        );
    }
    all.len()
}

#[test]
fn a_number_in_any_example_changes_alone() {
    let (mut folders, mut numbers) =
        (vec![std::path::PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples"))], 0);
    while let Some(folder) = folders.pop() {
        for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let text = || std::fs::read_to_string(&path).unwrap();
            match path.to_string_lossy() {
                name if name.ends_with(".level.yaml") => {
                    numbers += change_each_number::<Level>(&text())
                }
                name if name.ends_with(".forge.yaml") => {
                    numbers += change_each_number::<Recipe>(&text())
                }
                _ => folders.extend(path.is_dir().then_some(path.clone())),
            }
        }
    }
    assert!(numbers > 100);
}
