//! The options that say how long and how fast a fit learns.

#[derive(clap::Args, Clone, Copy)]
pub struct Schedule {
    /// Steps of 256 games [default: enough to see each position about six times]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    pub steps: Option<u32>,
    /// The learning rate, which falls to zero by the last step [default: 0.008, or 0.003 from
    /// earlier weights]
    #[arg(long)]
    pub rate: Option<f32>,
    /// The weight decay: how hard the weights are pulled towards those that the fit starts from
    #[arg(long, default_value_t = 1.0)]
    pub prior: f32,
}
