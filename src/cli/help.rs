//! Groups the commands by job in the help.
//!
//! clap has one heading for all of a program's commands. Ours have no commands under them, so each uses its own
//! `subcommand_help_heading` to name its group.

use clap::Command;

/// The same program, but only for showing its help: it would hide the commands from man pages and completions.
pub fn grouped(mut program: Command) -> Command {
    let usage = program.render_usage();
    let commands: Vec<&Command> = program.get_subcommands().collect();
    let groups = commands.chunk_by(|one, next| heading(one) == heading(next));
    let sections: String = groups.map(section).collect();
    let template =
        format!("{{about-with-newline}}\n{}\n\n{sections}{{all-args}}{{after-help}}", usage.ansi());
    program.help_template(template).mut_subcommands(|command| command.hide(true))
}

fn heading(command: &Command) -> &str {
    command.get_subcommand_help_heading().unwrap_or("Get help")
}

/// A group under its heading, which clap aligns and wraps.
fn section(group: &[&Command]) -> String {
    let mut list = Command::new("group")
        .subcommands(group.iter().copied().cloned())
        .disable_help_subcommand(true)
        .help_template("{subcommands}");
    let style = *list.get_styles().get_header();
    format!("{style}{}:{style:#}\n{}\n", heading(group[0]), list.render_help().ansi())
}
