use std::io::Write;
use std::time::Duration;

use anyhow::{Result, bail};

use crate::generated::Context;
use crate::generated::types::misbehave::{Args, How, Output};

pub async fn handle(args: Args, Context { env, .. }: Context) -> Result<Output> {
    match args.how {
        How::Throw => bail!("refused {}", env.token()?),
        How::Panic => panic!("it panicked {}", env.token()?),
        How::Hang => {
            std::thread::sleep(Duration::from_secs(600));
            Ok("woke".into())
        }
        How::Log => {
            // As a logging library would.
            writeln!(std::io::stdout(), "logged {}", env.token()?)?;
            Ok("logged".into())
        }
        How::Leak => {
            let spare = env.spare().unwrap_or("none".into());
            Ok(format!("{} {} {spare}", env.awkward()?, env.region()?).into())
        }
        How::Own => {
            println!("own {}", env.own_key()?);
            Ok("logged".into())
        }
        How::Missing => Ok(env.missing()?.into()),
    }
}
