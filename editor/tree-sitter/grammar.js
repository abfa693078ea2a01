// Courant for tree-sitter. It follows compiler/syntax/grammar.y, and takes a little that the compiler refuses.
// src/scanner.c finds numbers and the ends of statements.

const RESERVED = `
  and at def draw else every exclude expect field for grid if import in integrate integrator let links mesh
  not on option or param particles print project repeat return save solve stop then to var when where while
  with`
  .trim()
  .split(/\s+/);

// Loosest first.
const PREC = { else: 1, or: 2, and: 3, not: 4, compare: 5, range: 6, sum: 7, product: 8, sign: 9, power: 10 };

const commas = (rule) => seq(rule, repeat(seq(",", rule)));
const enclosed = (opener, rule, closer) => seq(opener, commas(rule), optional(","), closer);
const lines = ($, item) => seq(repeat(seq(optional(item), choice($._newline, ";"))), optional(item));
const braced = ($, item) => seq("{", lines($, item), "}");

const name = ($) => field("name", $._name);
const value = ($) => field("value", $._expression);
const condition = ($) => field("condition", $._expression);
const infix = ($, operator) =>
  seq(field("left", $._expression), field("operator", operator), field("right", $._expression));
const prefix = ($, operator) => seq(field("operator", operator), field("operand", $._expression));

export default grammar({
  name: "courant",
  // A line end is a _newline if it ends a statement, and otherwise a _line_break.
  externals: ($) => [$.number, $._newline, $._line_break, "{", "}", ";"],
  extras: ($) => [/[\p{Zs}\t\n\r\f\v\u200B\u2060\uFEFF]/u, $.comment, $._line_break],
  word: ($) => $.identifier,
  reserved: { global: () => RESERVED },
  supertypes: ($) => [$._statement, $._expression],

  rules: {
    source_file: ($) => lines($, $._statement),

    _statement: ($) =>
      choice(
        $.param_declaration,
        $.option_declaration,
        $.let_declaration,
        $.var_declaration,
        $.field_declaration,
        $.def_declaration,
        $.import_declaration,
        $.integrator_declaration,
        $.grid_declaration,
        $.mesh_declaration,
        $.exclude_declaration,
        $.particles_declaration,
        $.links_declaration,
        $.assignment,
        $.on_statement,
        $.solve_statement,
        $.integrate_statement,
        $.trigger,
        $.if_statement,
        $.repeat_statement,
        $.while_statement,
        $.for_statement,
        $.stop_statement,
        $.return_statement,
        $.print_statement,
        $.expect_statement,
        $.output_statement,
        $.expression_statement,
      ),

    block: ($) => braced($, $._statement),

    // ---- Declarations ----

    param_declaration: ($) => seq("param", name($), "=", value($)),
    option_declaration: ($) => seq("option", name($), "=", value($)),
    let_declaration: ($) => seq("let", commas(name($)), "=", value($)),
    var_declaration: ($) => seq("var", name($), optional(seq("=", value($)))),
    field_declaration: ($) => seq("field", name($), optional($._place), optional(seq("=", value($)))),
    _place: ($) => seq("on", field("place", $._name)),

    def_declaration: ($) =>
      seq(
        "def",
        name($),
        field("parameters", $.parameters),
        choice(seq("=", value($)), field("body", $.block)),
      ),
    parameters: ($) => choice(seq("(", ")"), enclosed("(", $.parameter, ")")),
    parameter: ($) => seq(name($), optional(seq("=", value($)))),

    import_declaration: ($) => seq("import", choice(name($), field("path", $.string))),
    integrator_declaration: ($) => seq("integrator", name($), field("body", $.tableau)),
    tableau: ($) => braced($, $.named_argument),

    // ---- Grids, meshes, particles and links ----

    grid_declaration: ($) =>
      seq(
        "grid",
        choice(seq("like", value($)), seq(optional(field("geometry", $.identifier)), commas($.axis))),
      ),
    axis: ($) =>
      seq(
        name($),
        "in",
        field("range", $._expression),
        "cells",
        field("cells", $._expression),
        repeat(choice("periodic", seq("mapped", field("map", $._expression)))),
      ),
    mesh_declaration: ($) => seq("mesh", value($)),
    exclude_declaration: ($) => seq("exclude", name($), $.where_clause),
    particles_declaration: ($) =>
      seq("particles", name($), "count", value($), optional(seq("per", "cell")), optional($.where_clause)),
    links_declaration: ($) =>
      seq(
        "links",
        name($),
        $._place,
        choice(seq("joining", commas(value($))), seq("within", value($))),
        optional($.where_clause),
      ),

    // ---- Equations, conditions and constraints ----

    assignment: ($) =>
      seq(
        commas(field("left", $._expression)),
        field("operator", choice("=", "+=", "-=", "*=", "/=")),
        commas(field("right", $._expression)),
        optional($.where_clause),
      ),
    on_statement: ($) =>
      seq("on", commas(field("wall", $._expression)), optional($.where_clause), $._relations),
    solve_statement: ($) =>
      seq(
        choice("solve", "project"),
        commas(field("unknown", $._expression)),
        optional($.with_clause),
        $._relations,
      ),
    _relations: ($) => choice(seq(":", field("body", $.relation)), field("body", $.relation_block)),
    relation_block: ($) => braced($, $.relation),
    // An inequality is an expression already.
    relation: ($) =>
      seq(choice(infix($, "="), $._expression), optional($.where_clause), repeat($.for_clause)),

    // ---- Time ----

    integrate_statement: ($) =>
      seq(
        "integrate",
        repeat1(
          choice(
            ...["from", "to", "step"].map((word) => seq(word, field(word, $._expression))),
            $.with_clause,
          ),
        ),
      ),
    trigger: ($) =>
      seq(
        choice("step", seq(choice("at", "when"), value($)), seq("every", value($), optional("steps"))),
        choice(seq(":", field("body", $._statement)), field("body", $.block)),
      ),

    // ---- Control ----

    if_statement: ($) =>
      seq(
        "if",
        condition($),
        field("body", $.block),
        optional(seq("else", field("otherwise", choice($.block, $.if_statement)))),
      ),
    repeat_statement: ($) => seq("repeat", value($), field("body", $.block)),
    while_statement: ($) => seq("while", condition($), field("body", $.block)),
    for_statement: ($) => seq("for", name($), "in", value($), field("body", $.block)),
    stop_statement: () => "stop",
    return_statement: ($) => seq("return", value($)),
    expression_statement: ($) => $._expression,

    // ---- Output ----

    print_statement: ($) => seq("print", commas(value($))),
    expect_statement: ($) =>
      seq("expect", condition($), optional(seq("within", field("tolerance", $._expression)))),
    output_statement: ($) =>
      seq(
        choice("save", "draw"),
        commas($._argument),
        "to",
        field("path", $._expression),
        optional($.with_clause),
      ),

    // ---- Expressions ----

    _expression: ($) =>
      choice($._operand, $.if_expression, $.binary_expression, $.unary_expression, $.comparison, $.range),

    if_expression: ($) =>
      prec.right(
        PREC.else,
        seq("if", condition($), "then", value($), "else", field("otherwise", $._expression)),
      ),
    binary_expression: ($) =>
      choice(
        prec.left(PREC.or, infix($, "or")),
        prec.left(PREC.and, infix($, "and")),
        prec.left(PREC.sum, infix($, choice("+", "-"))),
        prec.left(PREC.product, infix($, choice("*", "/", "%"))),
        prec.right(PREC.power, infix($, choice("^", "**"))),
      ),
    unary_expression: ($) =>
      choice(prec(PREC.not, prefix($, "not")), prec(PREC.sign, prefix($, choice("-", "+")))),
    // The chain `a < b < c` is a comparison whose left is a comparison.
    comparison: ($) => prec.left(PREC.compare, infix($, choice("==", "!=", "<", "<=", ">", ">="))),
    range: ($) => prec.left(PREC.range, infix($, "..")),

    _operand: ($) => choice($.number, $.string, $._name, $.call, $.member, $.index, $.parenthesized, $.list),

    call: ($) => seq(field("function", $._name), field("arguments", $.arguments)),
    arguments: ($) => choice(seq("(", ")"), enclosed("(", choice($._argument, $.comprehension), ")")),
    member: ($) => seq(field("value", $._operand), ".", name($)),
    index: ($) => seq(field("value", $._operand), enclosed("[", field("index", $._expression), "]")),
    parenthesized: ($) => seq("(", $._expression, ")"),
    list: ($) => enclosed("[", choice($._expression, $.comprehension), "]"),
    comprehension: ($) => seq(value($), repeat1($.for_clause)),

    string: ($) =>
      seq('"', repeat(choice($.string_content, $.escape_sequence, $.interpolation)), token.immediate('"')),
    string_content: () => token.immediate(prec(1, /[^"\\{}\r\n]+/)),
    escape_sequence: () => token.immediate(choice(/\\[nt"\\]/, "{{", "}}")),
    interpolation: ($) => seq(token.immediate("{"), value($), optional(seq(":", $.format)), alias(/\}/, "}")),
    format: () => token.immediate(/\d*(\.\d+)?[efgd]/),

    // ---- Shared pieces ----

    for_clause: ($) => seq("for", name($), "in", value($), optional($.where_clause)),
    where_clause: ($) => seq("where", $._expression),
    with_clause: ($) => seq("with", commas($._argument)),
    _argument: ($) => choice($._expression, $.named_argument),
    named_argument: ($) => seq(name($), "=", value($)),

    // The other keywords that are free as names never stand where a name could.
    _name: ($) => choice($.identifier, alias(choice("like", "step"), $.identifier)),
    identifier: () => /[\p{L}_][\p{L}_\p{Mn}\p{Mc}\p{Nd}₀-₉]*/u,
    comment: () => /#[^\n]*/,
  },
});
