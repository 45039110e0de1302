mod generated;

fn main() -> anyhow::Result<()> {
    generated::serve()
}
