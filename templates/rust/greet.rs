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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generated::test_context;

    #[tokio::test]
    async fn greets_in_spanish() {
        let args = Args {
            name: "Ana".to_owned(),
            language: Language::Es,
        };
        let reply = handle(args, test_context().build()).await.unwrap();
        assert_eq!(reply.text(), Some("Hola, Ana!"));
    }
}
