//! The time left, on a made-up clock.

use crate::simulated::{Population, plan};
use fewgenes::knowledge::Bundled;
use fewgenes::progress::{Outlook, Pace, Progress, Watcher};
use fewgenes::study::{Plan, RunHistory, Study};
use std::sync::Mutex;

/// Ten seconds pass with each selection after the first stage, whose own steps are selections.
#[derive(Default)]
struct Clock(Mutex<(f64, Vec<(f64, Pace)>)>);

impl Watcher for Clock {
    fn report(&self, progress: Progress) {
        let (now, paces) = &mut *self.0.lock().unwrap();
        if progress.stage == "Finding the signature" && progress.done > 0 {
            *now += 10.0;
        }
        paces.push((*now, Pace::after(paces.last().map(|it| &it.1), progress, *now)));
    }

    fn is_cancelled(&self) -> bool {
        false
    }

    fn note_selection(&self) {
        self.0.lock().unwrap().0 += 10.0;
    }
}

#[test]
fn the_first_fit_forecasts_the_whole_run_of_any_method() {
    let dataset = Population { genes: 60, effect: 3.0 }.dataset(&[15, 15], 1, 1);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for method in ["recommended", "relieff", "elastic-net"] {
        let (plan, clock) = (Plan { permutations: 39, ..plan(method, 3) }, Clock::default());
        let study = || Study::new(&dataset, plan, &Bundled).unwrap();
        pool.install(|| study().run(&mut RunHistory::default(), &clock, &|_| ())).unwrap();
        let (end, paces) = clock.0.into_inner().unwrap();
        let forecasts =
            paces.iter().filter(|(now, pace)| *now > 0.0 && pace.progress.outlook.is_some());
        assert!(forecasts.clone().count() > 15);
        for (now, pace) in forecasts {
            let ratio = pace.seconds_left().unwrap() / (end - now);
            assert!((0.8..1.25).contains(&ratio), "{method} at {now} of {end}: {ratio}");
        }
    }
}

#[test]
fn no_time_is_claimed_before_a_step_has_ended() {
    let outlook = Some(Outlook { fits: 4, later_fits: 200, has_more: false });
    let report = |done| Progress { stage: "First".into(), done, total: 4, outlook };
    let start = Pace::after(None, report(0), 0.0);
    assert_eq!(start.time_left(), None);
    let later = Pace::after(Some(&start), report(1), 15.0);
    assert_eq!(later.time_left().unwrap(), "The whole run: about 51 minutes left");
}
