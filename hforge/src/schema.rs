#[derive(clap::Args)]
pub struct Options {
    /// The kind of file
    #[arg(value_name = "NAME")]
    kind: Kind,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// NAME.level.yaml
    Level,
    /// NAME.style.yaml
    Style,
}

pub fn run(options: &Options) -> String {
    match options.kind {
        Kind::Level => hf_level::document::schema(),
        Kind::Style => hf_synth::Style::schema(),
    }
}
