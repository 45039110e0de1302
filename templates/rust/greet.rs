use anyhow::Result;

use crate::generated::Context;
use crate::generated::types::greet::{Args, Language, Output};

pub async fn handle(args: Args, _context: Context) -> Result<Output> {
    let greeting = match args.language {
        Language::En => "Hello",
        Language::Es => "Hola",
        Language::Pl => "Cześć",
    };
    Ok(format!("{greeting}, {}!", args.name).into())
}
