; A later pattern overrides an earlier one.

(identifier) @variable

((identifier) @constant.builtin
  (#any-of? @constant.builtin "axes" "dt" "inf" "normal" "pi" "position" "steps" "t"))

((identifier) @constant.builtin
  (#any-of? @constant.builtin "boundary" "end" "start" "steady" "true" "false"))

(member name: (identifier) @variable.member)
(parameter name: (identifier) @variable.parameter)
(named_argument name: (identifier) @variable.parameter)
(option_declaration name: (identifier) @variable.parameter)
(import_declaration name: (identifier) @module)
(_ place: (identifier) @type)
(grid_declaration geometry: (identifier) @type)

(def_declaration name: (identifier) @function)
(integrator_declaration name: (identifier) @function)
(with_clause (identifier) @function)
(call function: (identifier) @function.call)

(call
  function: (identifier) @function.builtin
  (#any-of? @function.builtin
    "abs" "acos" "acosh" "advect" "asin" "asinh" "atan" "atan2" "atanh" "bessel_i" "bessel_j" "bessel_k"
    "bessel_y" "cbrt" "ceil" "cells_from" "centered" "clamp" "components" "cos" "cosh" "count" "cross"
    "curl" "delta" "det" "diag" "diff" "div" "dn" "dot" "dt" "dtt" "erf" "erfc" "exp" "floor" "flux"
    "from_cells" "gamma" "gaussian" "grad" "hadamard" "harmonic" "identity" "implicit" "incident"
    "integral" "inverse" "laplacian" "load" "local_diff" "log" "log10" "lookup" "max" "mean" "min" "near"
    "noise" "norm" "numerical_flux" "outer" "polar" "product" "random" "reshape" "round"
    "sample" "scale_factor"
    "separation" "shift" "sign" "sin" "sinh" "sqrt" "sum" "svd" "tan" "tanh" "trace" "transpose" "turning"
    "upwind" "upwind1" "upwind3" "variation" "weno5"))

; Derivatives, along axes with the usual names.
(call
  function: (identifier) @function.builtin
  (#match? @function.builtin "^d(x|y|z|r|theta|phi)+$"))

[
  "at" "def" "draw" "every" "exclude" "expect" "field" "grid" "integrate" "integrator" "let" "links" "mesh"
  "on" "option" "param" "particles" "print" "project" "save" "solve" "var" "when" "in" "to" "where" "with"
  "cell" "cells" "count" "from" "joining" "like" "mapped" "per" "periodic" "step" "steps" "within"
] @keyword

"import" @keyword.import
["if" "then" "else"] @keyword.conditional
["for" "repeat" "while"] @keyword.repeat
["return" (stop_statement)] @keyword.return
["and" "or" "not"] @keyword.operator

["+" "-" "*" "/" "%" "^" "**" "==" "!=" "<" "<=" ">" ">=" ".." "=" "+=" "-=" "*=" "/="] @operator
["(" ")" "[" "]" "{" "}"] @punctuation.bracket
["," "." ":" ";"] @punctuation.delimiter

; This is Helix's name. Neovim falls back on @constant, whereas Helix has nothing for @number.
(number) @constant.numeric

(comment) @comment
["\"" (string_content)] @string
(escape_sequence) @string.escape
(format) @string.special
(interpolation ["{" ":" "}"] @punctuation.special)
