//! Follows every link of the chains that `explain --se` gives, from their JSON alone.

use ninefold::AnyGrid;
use ninefold::dataset::explain_se;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

/// A row, a column and a digit, from 1.
type Candidate = [u64; 3];
type Candidates = BTreeSet<Candidate>;
/// That a candidate is on, or off.
type Claim = (Candidate, bool);
/// A kind of house, and which of that kind. Each holds exactly one true candidate.
type House = (&'static str, u64, u64);

fn houses([row, column, digit]: Candidate) -> [House; 4] {
    let square = (row - 1) / 3 * 3 + (column - 1) / 3;
    [("cell", row, column), ("row", row, digit), ("column", column, digit), ("square", square, digit)]
}

fn sees(a: Candidate, b: Candidate) -> bool {
    a != b && houses(a).into_iter().zip(houses(b)).any(|(a, b)| a == b)
}

fn members(board: &Candidates, house: House) -> Candidates {
    board.iter().copied().filter(|&candidate| houses(candidate).contains(&house)).collect()
}

fn candidate(object: &Value) -> Candidate {
    ["row", "column", "digit"].map(|key| object[key].as_u64().unwrap())
}

fn claim(link: &Value) -> Claim {
    (candidate(link), link["on"].as_bool().unwrap())
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn require(holds: bool, what: impl std::fmt::Display) -> Result<(), String> {
    if holds { Ok(()) } else { Err(format!("this does not hold: {what}")) }
}

/// Whether, with `target` on, a house of some kinds has no place left, or two have places that all clash.
fn pattern_holds(board: &Candidates, target: Candidate, kinds: &[&str], pair: bool) -> bool {
    let mut left = BTreeMap::<House, Vec<Candidate>>::new();
    for &each in board {
        let survivor = Some(each).filter(|&each| !sees(each, target));
        for house in houses(each).into_iter().filter(|house| kinds.contains(&house.0)) {
            left.entry(house).or_default().extend(survivor);
        }
    }
    let last: Vec<_> = left.values().filter(|left| left.len() == 1).map(|left| left[0]).collect();
    left.values().any(Vec::is_empty) || pair && last.iter().any(|&a| last.iter().any(|&b| sees(a, b)))
}

/// Records in `used` the rules and arguments that it meets.
fn check_link(
    board: &Candidates,
    link: &Value,
    earlier: &[Value],
    used: &mut BTreeSet<String>,
) -> Result<(), String> {
    let (this, on) = claim(link);
    let rule = link["rule"].as_str().unwrap();
    let from: Vec<Claim> =
        list(&link["from"]).iter().map(|at| claim(&earlier[at.as_u64().unwrap() as usize])).collect();
    let mut left = board.clone();
    left.retain(|&each| !from.contains(&(each, false)));
    let is_last = |&house: &House| members(&left, house) == [this].into();
    let units = ["row", "column", "square"];
    used.insert(rule.into());
    let follows = match (rule, on) {
        ("assumed", _) => earlier.is_empty(),
        ("excluded", false) => matches!(from[..], [(other, true)] if sees(this, other)),
        ("naked-single", true) => is_last(&houses(this)[0]),
        ("hidden-single", true) => houses(this)[1..].iter().any(is_last),
        ("locked-candidates", false) => pattern_holds(&left, this, &units, false),
        ("hidden-pair" | "x-wing", false) => pattern_holds(&left, this, &units, true),
        ("naked-pair", false) => pattern_holds(&left, this, &["cell"], true),
        ("chain", false) => {
            used.insert(format!("nested {}", link["proof"]["argument"].as_str().unwrap()));
            let proved = proved(&left, &link["proof"], used)?;
            proved.iter().any(|&(other, on)| if on { sees(this, other) } else { this == other })
        }
        _ => false,
    };
    require(follows && board.contains(&this), link)
}

/// Checks a proof, and gives all that it proves.
fn proved(board: &Candidates, proof: &Value, used: &mut BTreeSet<String>) -> Result<Vec<Claim>, String> {
    let mut branches: Vec<Vec<Claim>> = Vec::new();
    for links in list(&proof["branches"]).iter().map(list) {
        require(links[0]["rule"] == "assumed", &links[0])?;
        (0..links.len()).try_for_each(|index| check_link(board, &links[index], &links[..index], used))?;
        branches.push(links.iter().map(claim).collect());
    }
    let all = branches.concat();
    let assumptions: BTreeSet<Claim> = branches.iter().map(|branch| branch[0]).collect();
    let (first, on) = all[0];
    let last = all[all.len() - 1];
    match proof["argument"].as_str().unwrap() {
        "contradiction" => {
            let clash = all.iter().any(|&(each, on)| all.contains(&(each, !on)));
            require(assumptions.len() == 1 && clash, "a contradiction")?;
            Ok(vec![(first, !on)])
        }
        "cases" => {
            let covers =
                |house| members(board, house).iter().all(|&each| assumptions.contains(&(each, true)));
            require(
                assumptions.contains(&(first, !on)) || houses(first).into_iter().any(covers),
                "every case",
            )?;
            require(branches.iter().all(|branch| branch.last() == Some(&last)), "one end")?;
            Ok(vec![last])
        }
        other => {
            let links = list(&proof["branches"][0]);
            let is_line = (1..links.len()).all(|index| links[index]["from"] == json!([index - 1]));
            require(other == "cycle" && branches.len() == 1 && is_line && last == all[0], "a cycle")?;
            let sees_one = |target, state| all.iter().any(|&(each, on)| on == state && sees(each, target));
            Ok(board
                .iter()
                .filter(|&&each| sees_one(each, true) && sees_one(each, false))
                .map(|&each| (each, false))
                .collect())
        }
    }
}

/// Checks the chains among a puzzle's steps, and that the steps solve it. Gives the names that they use.
fn check(marks: [u16; 81], steps: &Value) -> Result<BTreeSet<String>, String> {
    let at = |cell: u64, digit: u32| [cell / 9 + 1, cell % 9 + 1, u64::from(digit) + 1];
    let mut board = Candidates::new();
    for (cell, mask) in (0..).zip(marks) {
        board.extend((0..9).filter(|digit| mask >> digit & 1 == 1).map(|digit| at(cell, digit)));
    }
    for (cell, clue) in (0..).zip(marks).filter(|(_, mask)| mask.is_power_of_two()) {
        board.retain(|&each| !sees(each, at(cell, clue.ilog2())));
    }
    let mut used = BTreeSet::new();
    for step in list(steps) {
        let claims = |key: &str, on| list(&step[key]).iter().map(move |each| (candidate(each), on));
        let claims: Vec<Claim> = claims("placed", true).chain(claims("removed", false)).collect();
        require(!claims.is_empty() && claims.iter().all(|(each, _)| board.contains(each)), step)?;
        if let Some(proof) = step.get("proof") {
            used.insert(step["technique"].as_str().unwrap().into());
            let proved = proved(&board, proof, &mut used)?;
            require(claims.iter().all(|claim| proved.contains(claim)), step)?;
        }
        for (this, on) in claims {
            board.retain(|&each| if on { !sees(each, this) } else { each != this });
        }
    }
    let solved = board.len() == 81 && board.iter().all(|&a| board.iter().all(|&b| !sees(a, b)));
    require(solved, "a solution").map(|()| used)
}

fn steps(marks: [u16; 81]) -> Value {
    serde_json::to_value(explain_se(&AnyGrid::from_marks(marks)).unwrap()).unwrap()
}

/// A line of the sample, counting from 0.
fn sample(line: usize) -> [u16; 81] {
    let puzzle = include_str!("../data/sample.txt").lines().nth(line).unwrap().as_bytes();
    std::array::from_fn(|cell| if puzzle[cell] == b'.' { 0x1ff } else { 1 << (puzzle[cell] - b'1') })
}

fn assert_uses(marks: [u16; 81], names: &[&str]) {
    let used = check(marks, &steps(marks)).unwrap();
    assert!(names.iter().all(|&name| used.contains(name)), "{names:?} are not all in {used:?}");
}

#[test]
fn every_link_holds_on_the_sample() {
    let used: BTreeSet<_> =
        (1..=30).map(sample).flat_map(|marks| check(marks, &steps(marks)).unwrap()).collect();
    assert!(used.contains("forcing-chain"), "{used:?}");
}

#[test]
fn each_kind_of_chain_has_a_position() {
    for (name, line) in [
        ("x-cycle", 759),
        ("y-cycle", 844),
        ("xy-cycle", 810),
        ("forcing-x-chain", 39),
        ("forcing-chain", 33),
        ("nishio", 334),
        ("cell-forcing-chains", 145),
        ("region-forcing-chains", 334),
        ("dynamic-forcing-chains", 591),
    ] {
        assert_uses(sample(line), &[name]);
    }
}

/// The first solution of the sample, with wrong candidates added while it stayed the only one, and then
/// solved up to its last nested step.
const NESTED: &str = "
    08d 0b5 095 121 037 00a 128 054 154
    02a 054 060 0b5 134 189 10c 02e 025
    11c 127 102 030 041 058 084 0af 039
    187 1ad 09c 052 191 030 043 11c 154
    190 11f 093 0da 098 184 015 074 069
    050 05b 060 01b 033 104 01a 184 084
    066 0bb 10b 137 1fc 171 055 145 092
    037 0e7 189 11c 1b6 0d2 128 1bd 0fc
    167 0f4 117 0ba 1bb 091 094 13d 1fb";

#[test]
fn patterns_and_nested_chains_hold() {
    let masks: Vec<u16> =
        NESTED.split_whitespace().map(|mask| u16::from_str_radix(mask, 16).unwrap()).collect();
    let chains =
        ["dynamic-forcing-chains-plus", "nested-forcing-chains", "nested contradiction", "nested cycle"];
    let patterns = ["locked-candidates", "hidden-pair", "naked-pair", "x-wing"];
    assert_uses(masks.try_into().unwrap(), &[&chains[..], &patterns].concat());
}

#[test]
fn the_checker_refuses_any_link_that_is_turned_over_or_left_without_a_reason() {
    let marks = sample(33);
    let steps = steps(marks);
    let step = list(&steps).iter().position(|step| step.get("proof").is_some()).unwrap();
    for (index, link) in list(&steps[step]["proof"]["branches"][0]).iter().enumerate().skip(1) {
        for (key, wrong) in [("on", json!(link["on"] == false)), ("from", json!([]))] {
            let mut spoilt = steps.clone();
            spoilt[step]["proof"]["branches"][0][index][key] = wrong;
            assert!(check(marks, &spoilt).is_err(), "{key} of link {index}");
        }
    }
}
