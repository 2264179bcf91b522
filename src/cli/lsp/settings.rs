//! The editor's settings.

use serde_json::Value;

use crate::asm::{Options, WrittenOptions};

/// The options that the settings give, or `None` if there are no settings. They may stand alone, or
/// under the key `loadgo`. An error is a sentence for the user.
pub fn options(settings: &Value, flags: Options) -> Result<Option<Options>, String> {
    let own = settings.get("loadgo").unwrap_or(settings);
    if !own.is_object() {
        return Ok(None);
    }
    let written =
        serde_json::from_value::<WrittenOptions>(own.clone()).map_err(|it| it.to_string());
    let options = written.and_then(|written| written.over(flags));
    options
        .map(Some)
        .map_err(|error| format!("loadgo cannot use its settings: {error}"))
}
