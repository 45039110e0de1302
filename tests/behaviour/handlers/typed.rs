use anyhow::Result;

use crate::generated::Context;
use crate::generated::types::typed::{Args, Either, Mode, Node, Output};

fn weigh(node: &Node) -> f64 {
    node.weight + node.children.iter().flatten().map(weigh).sum::<f64>()
}

pub async fn handle(args: Args, _context: Context) -> Result<Output> {
    let sign = match args.mode {
        Mode::Plus1 => 1.0,
        Mode::Minus1 => -1.0,
    };
    let note = args.either.map(|either| match either {
        Either::Text(text) => text,
        Either::Integer(number) => format!("#{number}"),
    });
    let total = weigh(&args.tree) * args.size as f64 * sign;
    Ok(Output { total, note })
}
