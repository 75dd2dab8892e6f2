//! Properties of the search driver, on lists of numbers under arbitrary predicates.

use std::cell::RefCell;
use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use dissent_generators::Pass;
use dissent_reducer::{Answer, Edits, Reducible, Reduction, Search};
use proptest::prelude::{ProptestConfig, any};
use proptest::test_runner::RngSeed;
use proptest::{prop_assert, prop_assert_eq, proptest};

/// Items are a name and a value. One pass drops items, the other halves values.
#[derive(Clone, Debug, PartialEq)]
struct List {
    items: Vec<(u16, u8)>,
    has_identities: bool,
}

impl List {
    fn new(len: u16, has_identities: bool) -> Self {
        Self { items: (0..len).map(|name| (name, 4)).collect(), has_identities }
    }

    fn holds(&self, name: u16) -> bool {
        self.items.iter().any(|item| item.0 == name)
    }

    /// True for about one list in `one_in`, with no pattern that a search could rely on.
    fn is_unlucky(&self, salt: u8, one_in: u8) -> bool {
        self.digest().as_bytes()[usize::from(salt % 32)].is_multiple_of(one_in)
    }
}

impl Reducible for List {
    type Weight = u64;

    fn weight(&self) -> u64 {
        self.items.iter().map(|item| 1 + u64::from(item.1)).sum()
    }

    fn size(&self) -> u64 {
        self.weight()
    }

    fn digest(&self) -> blake3::Hash {
        blake3::hash(format!("{:?}", self.items).as_bytes())
    }

    fn passes(&self) -> Vec<Pass> {
        vec![Pass { name: "drop", batches: true }, Pass { name: "halve", batches: false }]
    }

    fn edits(&self, pass: usize) -> Box<dyn Edits<Self> + '_> {
        Box::new(ListEdits(self, pass))
    }
}

struct ListEdits<'a>(&'a List, usize);

impl Edits<List> for ListEdits<'_> {
    fn count(&self) -> usize {
        self.0.items.len()
    }

    fn apply(&self, chosen: &[usize]) -> Option<List> {
        let mut list = self.0.clone();
        for at in chosen.iter().rev() {
            if self.1 == 0 {
                list.items.remove(*at);
            } else {
                list.items[*at].1 /= 2;
            }
        }
        Some(list)
    }

    fn identity(&self, edit: usize) -> Option<u64> {
        self.0.has_identities.then(|| self.0.items[edit].0.into())
    }
}

fn reduce(start: &List, jobs: usize, test: &(dyn Fn(&List) -> Answer + Sync)) -> Reduction<List> {
    Search { is_stopped: &|| false, jobs, test, audit: None, report: &|_| {} }.run(start.clone())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_result_is_interesting_minimal_and_the_same_for_any_jobs(
        len in 1..60u16,
        needed in proptest::collection::vec(0..60u16, 0..6),
        salt in any::<u8>(),
        has_identities in any::<bool>(),
    ) {
        let start = List::new(len, has_identities);
        let holds = |list: &List| {
            *list == start || needed.iter().all(|name| list.holds(name % len)) && !list.is_unlucky(salt, 3)
        };
        let seen = Mutex::new(HashSet::new());
        let result = reduce(&start, 1, &|list| {
            assert!(seen.lock().unwrap().insert(list.digest()), "tested twice");
            holds(list).into()
        });
        prop_assert!(result.complete && holds(&result.best));
        for pass in 0..2 {
            let edits = result.best.edits(pass);
            for edit in 0..edits.count() {
                let neighbour = edits.apply(&[edit]).unwrap();
                prop_assert!(neighbour.weight() >= result.best.weight() || !holds(&neighbour));
            }
        }
        for jobs in [2, 5] {
            prop_assert_eq!(&reduce(&start, jobs, &|list| holds(list).into()).best, &result.best);
        }
    }

    #[test]
    fn only_audited_programs_are_reported_or_returned(
        len in 2..60u16,
        salt in any::<u8>(),
        has_identities in any::<bool>(),
    ) {
        let start = List::new(len, has_identities);
        let sound = |list: &List| *list == start || list.holds(len / 2) && !list.is_unlucky(salt, 4);
        let run = |jobs| Search { is_stopped: &|| false,
            jobs,
            test: &|list: &List| list.holds(0).into(),
            audit: Some(&|list| sound(list).into()),
            report: &|progress| assert!(sound(progress.best)),
        }.run(start.clone()).best;
        let best = run(1);
        prop_assert!(best.holds(0) && sound(&best));
        prop_assert_eq!(run(3), best);
    }
}

#[test]
fn a_few_needed_items_among_many_cost_a_logarithm() {
    for has_identities in [false, true] {
        let start = List::new(2000, has_identities);
        let result = reduce(&start, 1, &|list| (list.holds(700) && list.holds(1500)).into());
        assert_eq!(result.best.items, [(700, 0), (1500, 0)]);
        assert!(result.tests < 50, "{} tests", result.tests);
    }
}

#[test]
fn a_search_cut_short_keeps_what_it_last_reported() {
    let calls = AtomicUsize::new(0);
    let reported = RefCell::new(None);
    let result = Search {
        is_stopped: &|| false,
        jobs: 1,
        test: &|list: &List| match calls.fetch_add(1, Ordering::Relaxed) {
            0..5 => list.holds(99).into(),
            _ => Answer::Stop,
        },
        audit: None,
        report: &|progress| *reported.borrow_mut() = Some(progress.best.clone()),
    }
    .run(List::new(100, false));
    assert!(!result.complete && result.best.holds(99) && result.best.items.len() < 100);
    assert_eq!(reported.into_inner(), Some(result.best));
}

#[test]
fn a_stop_is_heard_without_a_test() {
    let test = &|_: &List| unreachable!();
    let search = Search { jobs: 1, test, audit: None, report: &|_| {}, is_stopped: &|| true };
    assert!(!search.run(List::new(100, false)).complete);
}
