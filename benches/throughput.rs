//! Boards a second through the kernel, the parser and the whole pipeline, on one thread.

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use ninefold::jobs::Solve;
use ninefold::{Board, Grid, Input, InstructionSet, Pipeline, Solver};
use std::{hint::black_box, io, num::NonZeroUsize};

fn sample() -> Vec<Grid> {
    let lines = include_str!("../data/sample.txt").lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| line.parse().unwrap()).collect()
}

fn kernel(criterion: &mut Criterion) {
    let boards = sample();
    let mut group = criterion.benchmark_group("kernel");
    group.throughput(Throughput::Elements(boards.len() as u64));
    for set in InstructionSet::available() {
        let solver = Solver::on(set).unwrap();
        group.bench_function(BenchmarkId::new("first", set), |b| b.iter(|| solver.search(&boards, 1)));
        group.bench_function(BenchmarkId::new("unique", set), |b| b.iter(|| solver.search(&boards, 2)));
    }
    group.bench_function("one at a time", |b| b.iter(|| boards.iter().filter_map(ninefold::solve).count()));
    group.bench_function("Board, the plain baseline", |b| {
        b.iter(|| boards.iter().filter_map(|&grid| Board::from(grid).solve().solution).count())
    });
}

fn parsing(criterion: &mut Criterion) {
    let clean: Vec<String> = sample().iter().map(Grid::to_string).collect();
    let spaced: Vec<String> =
        clean.iter().map(|line| line.chars().flat_map(|cell| [cell, ' ']).collect()).collect();
    let mut group = criterion.benchmark_group("parsing");
    group.throughput(Throughput::Elements(clean.len() as u64));
    for (name, lines) in [("clean", clean), ("spaced", spaced)] {
        group.bench_function(name, |b| {
            b.iter(|| lines.iter().for_each(|line| drop(black_box(line.parse::<Grid>()))))
        });
    }
}

fn pipeline(criterion: &mut Criterion) {
    let boards = sample().repeat(100);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, boards.iter().map(|board| format!("{board}\n")).collect::<String>()).unwrap();
    let mut pipeline = Pipeline::default();
    pipeline.threads = Some(NonZeroUsize::MIN);
    let mut group = criterion.benchmark_group("pipeline");
    group.throughput(Throughput::Elements(boards.len() as u64));
    group.bench_function("solve", |b| {
        b.iter(|| pipeline.run(Solve::default(), vec![Input::path(file.path())], io::sink(), |_| {}).unwrap())
    });
}

criterion_group!(benches, kernel, parsing, pipeline);
criterion_main!(benches);
