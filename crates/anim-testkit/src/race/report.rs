//! The outcome of a race, as a table and as tab-separated values.

/// How one engine did on one scenario.
#[derive(Clone, Debug)]
pub struct Figure {
    /// The scenario's name.
    pub scenario: &'static str,
    /// The engine's name.
    pub engine: &'static str,
    /// The threads that it worked on.
    pub threads: usize,
    /// The size of the scene.
    pub targets: usize,
    /// The median tick.
    pub ns_per_target: f64,
    /// The slowest tick.
    pub worst_ns_per_target: f64,
    /// The heap that it holds, for a crowd or for props. For props, a hecs world of their transforms is taken off.
    pub bytes_per_target: Option<f64>,
    /// The largest difference between its results and the plain engine's.
    pub difference: f32,
}

impl Figure {
    /// The first line of a file of [`Self::tsv_row`]s.
    pub const TSV_HEADER: &str = "scenario\tengine\tthreads\tns_per_target\ttargets\tbytes_per_target";

    /// One line, without its end.
    pub fn tsv_row(&self) -> String {
        let Self { scenario, engine, threads, ns_per_target, targets, .. } = self;
        format!("{scenario}\t{engine}\t{threads}\t{ns_per_target:.6}\t{targets}\t{}", self.bytes())
    }

    fn bytes(&self) -> String {
        self.bytes_per_target.map(|bytes| format!("{bytes:.1}")).unwrap_or_default()
    }
}

/// A line for each figure, with its speed as a multiple of the plain engine's and of its own on one thread.
pub fn table(figures: &[Figure]) -> String {
    let line = |[scenario, engine, threads, ns, plain, gain, bytes, difference, worst]: [&str; 9]| {
        let times = format!("{ns:>10} {plain:>9} {gain:>11}");
        format!("{scenario:15} {engine:14} {threads:>7} {times} {bytes:>12} {difference:>10} {worst:>10}\n")
    };
    let header = [
        "scenario",
        "engine",
        "threads",
        "ns/target",
        "vs plain",
        "vs 1 thread",
        "bytes/target",
        "difference",
        "worst ns",
    ];
    let mut table = line(header);
    for figure in figures {
        let against = |engine: &str| {
            let serial =
                |other: &&Figure| (other.scenario, other.engine, other.threads) == (figure.scenario, engine, 1);
            let other = figures.iter().find(serial).filter(|other| !std::ptr::eq(*other, figure));
            other.map(|other| format!("{:.2}x", other.ns_per_target / figure.ns_per_target)).unwrap_or_default()
        };
        table += &line([
            figure.scenario,
            figure.engine,
            &figure.threads.to_string(),
            &format!("{:.2}", figure.ns_per_target),
            &against("plain"),
            &against(figure.engine),
            &figure.bytes(),
            &format!("{:.0e}", figure.difference),
            &format!("{:.2}", figure.worst_ns_per_target),
        ]);
    }
    table
}
