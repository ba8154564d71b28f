//! Finds how many boards keep a solver busy for a given time, without ever giving it far too many.

/// The most that one trial is larger than the last.
const GROWTH: f64 = 10.0;

pub struct Size {
    pub boards: usize,
    /// The seconds that a run on one board takes.
    pub start_up: f64,
}

/// The boards, up to `most`, that take about `target` seconds beyond start-up. `time` runs a trial.
pub fn fit<E>(target: f64, most: usize, mut time: impl FnMut(usize) -> Result<f64, E>) -> Result<Size, E> {
    let start_up = time(1)?.min(time(1)?);
    let is_enough = |work: f64| work >= target / 2.0;
    let mut boards = GROWTH as usize;
    loop {
        let mut work = time(boards)? - start_up;
        // One noisy moment must not leave a set so small that only start-up is timed.
        if is_enough(work) {
            work = work.min(time(boards)? - start_up);
        }
        let scale = target / work.max(target / GROWTH);
        let next = ((boards as f64 * scale).ceil() as usize).clamp(1, most);
        if is_enough(work) || boards == most {
            return Ok(Size { boards: next, start_up });
        }
        boards = next;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_solver_gets_the_boards_that_fill_the_time_despite_one_stall() {
        for rate in [20.0, 3e3, 1.6e5, 5e6] {
            for start_up in [0.001, 0.5] {
                for stalled_trial in 0..10 {
                    let mut trials = 0;
                    let time = |boards: usize| {
                        let work = boards as f64 / rate;
                        assert!(work <= 0.5, "a trial of {work} s");
                        trials += 1;
                        Ok::<_, ()>(start_up + work + if trials == stalled_trial { 2.0 } else { 0.0 })
                    };
                    let share = fit(0.3, 310_000, time).unwrap().boards as f64 / (0.3 * rate).min(310_000.0);
                    assert!((0.95..1.2).contains(&share), "{rate} a second: {share}");
                }
            }
        }
    }
}
