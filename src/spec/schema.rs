//! The JSON Schema of a spec, for editors. It comes from the types that the reader fills.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::json;

use super::syntax;

pub const SCHEMA_NAME: &str = "gradeline.schema.json";

impl JsonSchema for syntax::Literal {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Value".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({})
    }
}

pub fn schema() -> String {
    let settings =
        SchemaSettings::draft07().with_transform(RecursiveTransform(as_the_reader_takes_it));
    format!(
        "{:#}\n",
        settings
            .into_generator()
            .into_root_schema_for::<syntax::Spec>()
            .as_value()
    )
}

fn as_the_reader_takes_it(schema: &mut Schema) {
    schema.remove("default");
    schema.remove("format");
    let kind = schema
        .get("type")
        .map(|kind| kind.get(0).unwrap_or(kind).clone())
        .unwrap_or_default();
    match kind.as_str() {
        // Text is taken as it is spelt, so `2` and `true` are text too.
        Some("string") if schema.get("enum").or(schema.get("const")).is_none() => {
            schema.insert(
                "type".to_owned(),
                json!(["string", "number", "boolean", "null"]),
            );
        }
        Some("object") if schema.get("properties").is_some() => {
            schema.insert("additionalProperties".to_owned(), false.into());
        }
        // A lone value is a list of one.
        Some("array") if schema.get("items").is_some() => {
            let item = schema.remove("items").unwrap_or_default();
            schema.remove("type");
            schema.insert("if".to_owned(), json!({"type": "array"}));
            schema.insert("then".to_owned(), json!({"items": item}));
            schema.insert("else".to_owned(), item);
        }
        _ => {}
    }
}
