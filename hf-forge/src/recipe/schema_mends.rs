//! Mends for what the derive of a JSON Schema gets wrong.

use schemars::Schema;
use serde_json::{Value, json};

/// Writes each `f32` as it was typed, and not as the `f64` that it widens to.
pub(crate) fn tidy(schema: &mut Schema) {
    fn shorten(value: &mut Value) {
        match value {
            Value::Number(number) if number.is_f64() => {
                let short =
                    number.as_f64().and_then(|n| (n as f32).to_string().parse::<f64>().ok());
                *value = json!(short);
            }
            Value::Array(items) => items.iter_mut().for_each(shorten),
            Value::Object(keys) => keys.values_mut().for_each(shorten),
            _ => {}
        }
    }
    schema.ensure_object().values_mut().for_each(shorten);
}

/// A pattern needs only its `type`.
pub(crate) fn optional_params(schema: &mut Schema) {
    for kind in schema.get_mut("oneOf").and_then(Value::as_array_mut).into_iter().flatten() {
        kind["required"] = json!(["type"]);
    }
}

/// A palette may be just its list of stops.
pub(crate) fn or_stops(schema: &mut Schema) {
    let stops = schema.pointer("/properties/stops/items").cloned();
    let description = schema.remove("description");
    let list = json!({"type": "array", "items": stops, "minItems": 2, "maxItems": 6});
    *schema = schemars::json_schema!({"description": description, "anyOf": [schema, list]});
}
