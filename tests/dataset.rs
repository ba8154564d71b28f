//! Generating, minimizing, canonical forms and grading, each against something independent.

mod support;

use fastrand::Rng;
use ninefold::dataset::*;
use ninefold::{Board, Cell, Grid, Solver, Transformation};
use std::collections::{HashMap, HashSet};
use support::*;

fn without(puzzle: &Grid, cells: &[usize]) -> Grid {
    let mut digits = *puzzle.digits();
    cells.iter().for_each(|&cell| digits[cell] = 0);
    Grid::from_digits(digits).unwrap()
}

fn solutions(puzzle: Grid) -> u64 {
    Board::from(puzzle).count_solutions(2)
}

fn clues(puzzle: &Grid) -> Vec<usize> {
    (0..81).filter(|&cell| puzzle.digits()[cell] != 0).collect()
}

fn recipe(change: impl FnOnce(&mut Recipe)) -> Recipe {
    options(change)
}

fn varied(recipe: &Recipe, change: impl FnOnce(&mut Recipe)) -> Recipe {
    let mut recipe = recipe.clone();
    change(&mut recipe);
    recipe
}

fn generate(recipe: Recipe, count: u64) -> Vec<Generated> {
    let made = recipe.generate(&Solver::new(), 0..count).unwrap();
    assert_eq!(made.len() as u64, count);
    made
}

#[test]
fn generated_puzzles_are_unique_minimal_and_symmetric() {
    type Image = fn(usize, usize) -> (usize, usize);
    let images: [(Symmetry, Image); 7] = [
        (Symmetry::None, |r, c| (r, c)),
        (Symmetry::Rotate90, |r, c| (8 - c, r)),
        (Symmetry::Rotate180, |r, c| (8 - r, 8 - c)),
        (Symmetry::Mirror, |r, c| (r, 8 - c)),
        (Symmetry::Flip, |r, c| (8 - r, c)),
        (Symmetry::Diagonal, |r, c| (c, r)),
        (Symmetry::Antidiagonal, |r, c| (8 - c, 8 - r)),
    ];
    for (symmetry, image) in images {
        let next = |&cell: &usize| Some(image(cell / 9, cell % 9)).map(|(row, column)| row * 9 + column);
        for Generated { puzzle, solution, .. } in generate(recipe(|recipe| recipe.symmetry = symmetry), 40) {
            assert!(solutions(puzzle) == 1 && is_solution(&puzzle, &solution), "{puzzle}");
            for cell in clues(&puzzle) {
                let orbit: Vec<usize> = std::iter::successors(Some(cell), next).take(4).collect();
                assert!(orbit.iter().all(|&cell| puzzle.digits()[cell] != 0), "{symmetry:?} {puzzle}");
                assert_eq!(solutions(without(&puzzle, &orbit)), 2, "{symmetry:?} {puzzle}");
            }
        }
    }
}

#[test]
fn recipes_are_met_or_refused() {
    for range in [22..=23, 30..=33, 81..=81] {
        let made = generate(recipe(|recipe| recipe.clues = Some(range.clone())), 150);
        assert_eq!(made.iter().map(|made| made.puzzle.clues()).collect::<HashSet<_>>(), range.collect());
        assert!(made.iter().all(|made| solutions(made.puzzle) == 1));
    }
    for grade in [Grade::Easy, Grade::Medium, Grade::Hard, Grade::Extreme] {
        let made = generate(recipe(|recipe| recipe.grade = Some(grade)), 20);
        assert!(made.iter().all(|made| rating::naive(&made.puzzle).unwrap().1 == grade));
    }
    for (clues, symmetry, cause) in [
        (10..=16, Symmetry::None, "fewer than 17"),
        (30..=31, Symmetry::Rotate90, "in fours"),
        (17..=19, Symmetry::None, "fewer than 20 clues are out of"),
        (20..=20, Symmetry::None, "in 900 tries"),
    ] {
        let refusal = recipe(|recipe| {
            recipe.clues = Some(clues);
            recipe.symmetry = symmetry;
            recipe.max_tries = 900;
        })
        .generate(&Solver::new(), 0..50);
        assert!(refusal.unwrap_err().to_string().contains(cause));
    }
}

#[test]
fn a_range_of_clues_is_spread_over_as_far_as_it_can_be_reached() {
    let tally = |recipe: Recipe, count| {
        let mut tally = [0; 82];
        generate(recipe, count).iter().for_each(|made| tally[made.puzzle.clues()] += 1);
        tally
    };
    let with = |clues| recipe(|recipe| recipe.clues = Some(clues));
    let even = tally(with(24..=50), 1350);
    assert_eq!(even[24..=50].iter().sum::<u32>(), 1350);
    assert!(even[24..=50].iter().all(|count| (25..80).contains(count)), "{even:?}");
    let widest = tally(with(17..=81), 600);
    assert!(widest[23..].iter().all(|count| (1..25).contains(count)), "{widest:?}");
    let turned = tally(varied(&with(32..=39), |recipe| recipe.symmetry = Symmetry::Rotate90), 200);
    assert!([32, 33, 36, 37].iter().all(|&clues| (30..70).contains(&turned[clues])), "{turned:?}");
    // No extreme puzzle is nearly full, and those counts must not stop the run.
    let extreme = tally(varied(&with(32..=81), |recipe| recipe.grade = Some(Grade::Extreme)), 5);
    assert_eq!(extreme[32..=51].iter().sum::<u32>(), 5);
    let refusal = varied(&with(75..=81), |recipe| recipe.grade = Some(Grade::Hard)).check().unwrap_err();
    assert!(refusal.to_string().contains("out of the generator's reach"));
}

#[test]
fn recipes_that_differ_share_no_solution() {
    let plain = recipe(|recipe| recipe.seed = 1);
    let mut recipes = vec![plain.clone()];
    for clues in [30..=30, 40..=40, 30..=40, 30..=41, 17..=81] {
        recipes.push(varied(&plain, |recipe| recipe.clues = Some(clues)));
    }
    for symmetry in [Symmetry::Rotate90, Symmetry::Rotate180, Symmetry::Mirror, Symmetry::Flip] {
        recipes.push(varied(&plain, |recipe| recipe.symmetry = symmetry));
        recipes.push(varied(&plain, |recipe| {
            recipe.symmetry = symmetry;
            recipe.clues = Some(40..=40);
        }));
    }
    for grade in [Grade::Easy, Grade::Medium, Grade::Extreme] {
        recipes.push(varied(&plain, |recipe| recipe.grade = Some(grade)));
    }
    let made: Vec<_> = recipes.into_iter().flat_map(|recipe| generate(recipe, 20)).collect();
    assert_eq!(made.iter().map(|made| canon(&made.solution)).collect::<HashSet<_>>().len(), made.len());
    assert_eq!(generate(varied(&plain, |recipe| recipe.max_tries = 7), 20), made[..20]);
}

#[test]
fn the_sample_file_is_what_its_first_line_says() {
    let puzzles = data("sample.txt");
    let kept = minimize(&Solver::new(), &puzzles, 0).into_iter().map(Result::unwrap);
    assert_eq!((puzzles.len(), kept.collect::<Vec<_>>()), (1000, puzzles));
}

#[test]
fn a_cancelled_solver_gives_whole_results_or_an_error() {
    let solver = Solver::new().cancelled_by(std::sync::Arc::new(true.into()));
    assert!(Recipe::default().generate(&solver, 0..5).unwrap_err().to_string().contains("cancelled"));
    let boards = random_boards(12, 40);
    assert_eq!(minimize(&solver, &boards, 0), minimize(&Solver::new(), &boards, 0));
}

#[test]
fn a_series_is_the_same_however_it_is_divided_and_shares_nothing_with_another() {
    let series = recipe(|recipe| {
        recipe.seed = 1;
        recipe.clues = Some(22..=30);
    });
    let whole = generate(series.clone(), 200);
    for (set, start) in ninefold::InstructionSet::available().zip([0, 77, 199]) {
        assert_eq!(series.generate(&Solver::on(set).unwrap(), start..200).unwrap(), whole[start as usize..]);
    }
    let other = generate(varied(&series, |recipe| recipe.seed = 0), 200);
    assert_eq!(whole.iter().chain(&other).map(|made| canon(&made.puzzle)).collect::<HashSet<_>>().len(), 400);
}

#[test]
fn minimizing_keeps_the_solution_and_only_needed_clues() {
    let boards = random_boards(12, 150);
    let results = minimize(&Solver::new(), &boards, 0);
    assert!(results.iter().flatten().count() > 20);
    for (board, result) in boards.iter().zip(&results) {
        assert_eq!(result.err().unwrap_or(1), solutions(*board));
        let Ok(minimal) = result else { continue };
        assert!(
            solutions(*minimal) == 1
                && clues(minimal).iter().all(|&cell| minimal.digits()[cell] == board.digits()[cell])
        );
        assert!(clues(minimal).iter().all(|&cell| solutions(without(minimal, &[cell])) == 2));
    }
    assert_eq!(minimize(&Solver::new(), &boards[100..], 0), results[100..]);
}

#[test]
fn transformations_are_uniform() {
    // Two clues that share a row and a square can go to 81 * 4 pairs of cells, under 72 pairs of labels.
    let pair = grid(&format!("12{}", ".".repeat(79)));
    let (mut places, mut labels) = (HashMap::new(), HashMap::new());
    for position in 0..64_800 {
        let moved = *Transformation::random(5, position).apply(&pair).digits();
        let cells: Vec<usize> = (0..81).filter(|&cell| moved[cell] != 0).collect();
        *labels.entry((moved[cells[0]], moved[cells[1]])).or_insert(0) += 1;
        *places.entry(cells).or_insert(0) += 1;
    }
    assert!(places.len() == 162 && places.values().all(|count| (320..480).contains(count)));
    assert!(labels.len() == 72 && labels.values().all(|count| (780..1020).contains(count)));
}

/// The definition, over all 2 * 1296 * 1296 arrangements.
fn canon_by_brute_force(board: &Grid) -> Grid {
    let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    let line =
        |n: usize, i: usize| orders[n % 6][i / 3] * 3 + orders[n / 6usize.pow(1 + i as u32 / 3) % 6][i % 3];
    let lines: Vec<[usize; 9]> = (0..1296).map(|n| std::array::from_fn(|i| line(n, i))).collect();
    let mut best = (vec![u16::MAX; 9], [0; 81]);
    for (down, across) in [(9, 1), (1, 9)] {
        for columns in &lines {
            let cell = |row: usize, column: usize| board.digits()[row * down + columns[column] * across];
            let masks: [u16; 9] =
                std::array::from_fn(|row| (0..9).fold(0, |mask, i| mask << 1 | u16::from(cell(row, i) != 0)));
            for rows in &lines {
                if rows.iter().map(|&row| masks[row]).le(best.0.iter().copied()) {
                    let mut seen = vec![0];
                    let digits = std::array::from_fn(|at| {
                        let digit = cell(rows[at / 9], at % 9);
                        seen.extend((!seen.contains(&digit)).then_some(digit));
                        seen.iter().position(|&known| known == digit).unwrap() as u8
                    });
                    best = best.min((rows.map(|row| masks[row]).into(), digits));
                }
            }
        }
    }
    Grid::from_digits(best.1).unwrap()
}

/// Boards whose patterns have many symmetries, so that digits must decide.
fn symmetric_boards() -> Vec<Grid> {
    let keeping = |keep: fn(usize, usize) -> bool| {
        without(&grid(SOLUTION), &(0..81).filter(|at| !keep(at / 9, at % 9)).collect::<Vec<_>>())
    };
    vec![
        keeping(|r, c| r == c),
        keeping(|r, c| r / 3 == c / 3),
        keeping(|r, c| (r + c) % 2 == 0),
        keeping(|r, c| r % 3 == c % 3),
        keeping(|r, _| r < 3),
    ]
}

#[test]
fn the_canonical_form_is_the_least_isomorph() {
    for board in
        [vec![grid(PUZZLE), grid(&PUZZLE.replace('5', "3"))], random_boards(13, 2), symmetric_boards()]
            .concat()
    {
        assert_eq!(canon(&board), canon_by_brute_force(&board), "{board}");
    }
}

#[test]
fn isomorphs_share_their_canonical_form() {
    let mut rng = Rng::with_seed(14);
    let sparse = (0..300).map(|clues| {
        Grid::from_digits(std::array::from_fn(|_| if rng.usize(..800) < clues { rng.u8(1..4) } else { 0 }))
            .unwrap()
    });
    let odd = vec![Grid::EMPTY, grid(SOLUTION), grid(&"7".repeat(81)), grid(&"123456789".repeat(9))];
    for board in [sparse.collect(), random_boards(14, 300), symmetric_boards(), odd].concat() {
        let form = canon(&board);
        assert_eq!(
            (canon(&isomorph(&board, &mut rng)), canon(&form), form.clues()),
            (form, form, board.clues()),
            "{board}"
        );
    }
}

#[test]
fn ratings_and_grades_match_the_naive_rater() {
    let mut needed = HashSet::new();
    for puzzle in generate(Recipe::default(), 4000).iter().map(|made| made.puzzle) {
        let (technique, grade) = rating::naive(&puzzle).unwrap();
        let hardest = rate(&puzzle);
        assert_eq!((hardest, Grade::needed_for(hardest)), (Some(technique), grade), "{puzzle}");
        needed.insert(technique);
    }
    assert!(needed.len() >= 10, "{needed:?}");
}

#[test]
fn the_seeded_grids_are_of_many_classes() {
    let grids = full_grids(20, &mut Rng::with_seed(16));
    assert_eq!(grids.iter().map(canon).collect::<HashSet<_>>().len(), 20);
}

#[test]
fn no_step_loses_the_solution_and_isomorphs_rate_alike() {
    let (mut rng, mut used) = (Rng::with_seed(15), HashSet::new());
    for Generated { puzzle, solution, .. } in generate(Recipe::default(), 4000) {
        let (steps, mut board) = (explain(&puzzle, &solution), Board::from(puzzle));
        for step in &steps {
            match &step.action {
                Action::Place(cell, digit) => board.set(*cell, *digit),
                Action::Remove(marks) => {
                    let sound = |&(cell, digit): &(Cell, _)| {
                        solution.get(cell) != Some(digit) && board.candidates(cell).contains(digit)
                    };
                    assert!(!marks.is_empty() && marks.iter().all(sound), "{puzzle}: {step}");
                }
                other => panic!("unchecked: {other:?}"),
            }
            used.insert(step.technique);
        }
        assert_eq!(*board.grid(), solution);
        assert_eq!(rate(&puzzle), steps.iter().map(|step| step.technique).max(), "{puzzle}");
        assert_eq!(rate(&puzzle), rate(&isomorph(&puzzle, &mut rng)), "{puzzle}");
    }
    assert_eq!(used.len(), 12, "{used:?}");
    assert_eq!(rate(&grid(SOLUTION)), None);
}

#[test]
#[ignore = "reads the public corpus"]
fn public_canonical_forms_and_ratings_are_matched() {
    for row in corpus_rows("minlex.tsv") {
        assert_eq!(canon(&grid(&row[0])), grid(&row[1]));
    }
    for row in corpus_rows("rated.tsv") {
        let (extreme, rating) =
            (rate(&grid(&row[0])) == Some(Technique::Guess), row[1].parse::<f64>().unwrap());
        assert!(if extreme { rating > 3.8 } else { rating < 5.0 }, "{row:?}");
    }
}
