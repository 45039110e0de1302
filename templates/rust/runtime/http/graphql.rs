//! Takes the data out of a GraphQL reply, which reports errors with status 200.

use anyhow::{Result, bail};
use serde_json::Value;

use crate::json;
use crate::payload::Payload;

/// The data. If it is partial, the payload gets a note with the errors.
pub fn data(payload: &mut Payload) -> Result<Value> {
    let reply = payload.exact_json()?;
    let (data, errors) = (&reply["data"], &reply["errors"]);
    let has_errors = !errors.is_null() && errors.as_array().is_none_or(|all| !all.is_empty());
    let has_data = data
        .as_object()
        .is_some_and(|fields| !has_errors || !fields.values().all(Value::is_null));
    match (has_data, has_errors) {
        (false, false) => bail!("The GraphQL reply has no data:\n{}", payload.text()),
        (false, true) => bail!("The GraphQL request failed:\n{}", json::stringify(errors)),
        (true, true) => payload.notes.push(format!(
            "The data is partial. Its errors: {}",
            json::stringify(errors)
        )),
        (true, false) => {}
    }
    Ok(data.clone())
}
