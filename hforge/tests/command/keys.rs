//! The manual's reference of keys, which is written from the level's schema.

use std::fmt::Write;
use std::{env, fs};

use serde_json::Value;

use crate::support::*;

const HEAD: &str = "# Every key of a level

Look up a key here once you know what you want to do. [The level file](level-file.md) explains the format, with examples.
Lengths are metres, angles are degrees, and a point is `[x, z]`. A key in **bold** has to be given.

This page is generated from `hforge schema level`, which also gives your text editor completion.
";

/// Writes a section for each type that has keys or kinds, in the order in which they are first named.
struct Page<'a> {
    types: &'a Value,
    named: Vec<&'a str>,
}

impl<'a> Page<'a> {
    /// What a key takes, in a few words.
    fn takes(&mut self, schema: &'a Value) -> String {
        if let Some(name) = schema["$ref"].as_str().and_then(|path| path.rsplit('/').next()) {
            return self.link(name);
        }
        if let Some(all) = schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
            let given = all.iter().filter(|one| one["type"] != "null");
            return Vec::from_iter(given.map(|one| self.takes(one))).join(" or ");
        }
        if let Some(only) = schema.get("const") {
            return format!("`{}`", only.to_string().trim_matches('"'));
        }
        match schema["type"].as_str().or(schema["type"][0].as_str()).unwrap() {
            "array" => match (schema["minItems"].as_u64(), schema["maxItems"].as_u64()) {
                (Some(least), Some(most)) if least < most => {
                    format!("{least} or {most} × {}", self.takes(&schema["items"]))
                }
                (_, Some(count)) => format!("{count} × {}", self.takes(&schema["items"])),
                _ => format!("list of {}", self.takes(&schema["items"])),
            },
            "object" => match schema["properties"].as_object() {
                Some(keys) => {
                    format!("`{{{}}}`", Vec::from_iter(keys.keys().map(String::as_str)).join(", "))
                }
                None => format!("names, each with {}", self.takes(&schema["additionalProperties"])),
            },
            "boolean" => "`true` or `false`".into(),
            "integer" => "whole number".into(),
            "string" => "text".into(),
            other => other.into(),
        }
    }

    fn link(&mut self, name: &'a str) -> String {
        let schema = &self.types[name];
        if name == "Property" {
            return "any value".into();
        } else if schema["properties"].is_null() && schema["oneOf"][0]["properties"].is_null() {
            return self.takes(schema);
        } else if !self.named.contains(&name) {
            self.named.push(name);
        }
        format!("[{}](#{})", title(name), title(name).replace(' ', "-").to_lowercase())
    }

    fn section(&mut self, heading: &str, schema: &'a Value) -> String {
        let kinds = schema["oneOf"].as_array();
        let first = if kinds.is_some() { "One of" } else { "Key" };
        let mut text = format!(
            "\n## {heading}\n\n{}\n\n| {first} | Takes | Meaning |\n|---|---|---|\n",
            meaning(schema)
        );
        for owner in kinds.map_or(std::slice::from_ref(schema), Vec::as_slice) {
            for (key, own) in owner["properties"].as_object().unwrap() {
                let is_needed = schema["required"]
                    .as_array()
                    .is_some_and(|all| all.contains(&key.as_str().into()));
                let mark = if is_needed { "**" } else { "" };
                let target =
                    own["$ref"].as_str().and_then(|path| self.types.get(path.rsplit('/').next()?));
                let described = if kinds.is_some() { target.unwrap_or(owner) } else { own };
                writeln!(
                    text,
                    "| {mark}`{key}`{mark} | {} | {} |",
                    self.takes(own),
                    meaning(described)
                )
                .unwrap();
            }
        }
        text
    }
}

/// `SpiralStairsDef` is "Spiral stairs".
fn title(name: &str) -> String {
    let spelled = |(at, letter): (usize, char)| match at > 0 && letter.is_uppercase() {
        true => format!(" {}", letter.to_lowercase()),
        false => letter.into(),
    };
    name.trim_end_matches("Def").char_indices().map(spelled).collect()
}

fn meaning(schema: &Value) -> String {
    let first_paragraph = schema["description"].as_str().unwrap().split("\n\n").next().unwrap();
    // A link of rustdoc's leads nowhere here.
    first_paragraph.replace("[`", "`").replace("`]", "`").replace('\n', " ").replace('|', "\\|")
}

#[test]
fn the_reference_of_keys_is_that_of_the_schema() {
    let schema = json(succeed(&env::temp_dir(), &["schema", "level"]).as_bytes());
    let mut page = Page { types: &schema["$defs"], named: Vec::new() };
    let mut text = HEAD.to_owned() + &page.section("Level", &schema);
    let mut done = 0;
    while let Some(&name) = page.named.get(done) {
        text += &page.section(&title(name), &schema["$defs"][name]);
        done += 1;
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/keys.md");
    if env::var_os("HF_WRITE_KEYS").is_some() {
        fs::write(path, &text).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == text, "run this test with HF_WRITE_KEYS=1");
}
