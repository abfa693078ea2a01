scriptencoding utf-8
if exists('b:current_syntax')
  finish
endif
let b:current_syntax = 'courant'

syntax iskeyword @,48-57,_,192-255
syntax sync maxlines=1

" Reserved words.
syntax keyword courantDeclaration exclude let links mesh option param particles var
syntax keyword courantDeclaration def integrator nextgroup=courantDefined skipwhite
syntax keyword courantDeclaration field nextgroup=courantField skipwhite
syntax keyword courantDeclaration grid nextgroup=courantLike skipwhite
syntax keyword courantImport import
syntax keyword courantStatement at draw every expect in on print project return save solve stop to when where
syntax keyword courantStatement integrate nextgroup=courantClause skipwhite
syntax keyword courantStatement with nextgroup=courantMethod skipwhite
syntax keyword courantConditional if then else
syntax keyword courantRepeat for repeat while
syntax keyword courantLogic and not or

" Words that are also free as names. They are keywords where no name could stand: just after an operand.
syntax keyword courantClause contained cell cells count from joining mapped step steps within
syntax keyword courantClause contained per periodic nextgroup=courantClause skipwhite

" Of two matches at one place, the later counts.
syntax match courantOperator '[-+*/%^<>=]\|!=\|\.\.'
syntax match courantCloser '[)\]]' nextgroup=courantClause skipwhite
syntax match courantName '\.\?\K[[:keyword:]₀-₉]*' nextgroup=courantClause skipwhite
syntax match courantNumber '\v(\d+(\.\.@!\d*)?|\.\d+)([eE][-+]?\d+)?' nextgroup=courantClause skipwhite
syntax match courantStep '\<step\ze\s*[{:]'
syntax match courantLike contained 'like\>\(\s\+in\>\)\@!'
syntax match courantDefined contained '\K[[:keyword:]₀-₉]*'
syntax match courantMethod contained '\K[[:keyword:]₀-₉]*\>\(\s*=\)\@!' nextgroup=courantClause skipwhite
syntax match courantField contained '\K[[:keyword:]₀-₉]*' nextgroup=courantOn skipwhite
syntax match courantOn contained 'on\>' nextgroup=courantPlace skipwhite
syntax match courantPlace contained '\K[[:keyword:]₀-₉]*'

function! s:Names(group, after, lines) abort
  let names = join(split(join(a:lines)), '|')
  execute 'syntax match' a:group '/\v<(' . names . ')[[:keyword:]₀-₉]@!' . a:after . '/ nextgroup=courantClause skipwhite'
endfunction

let s:constants =<< trim END
  axes dt inf normal pi position steps t
  boundary end false start steady true
END
call s:Names('courantConstant', '(\s*\()@!', s:constants)

let s:functions =<< trim END
  abs acos acosh advect asin asinh atan atan2 atanh bessel_i bessel_j bessel_k bessel_y cbrt ceil
  cells_from centered clamp components cos cosh count cross curl delta det diag diff div dn dot dt dtt erf
  erfc exp floor flux from_cells gamma gaussian grad hadamard harmonic identity implicit incident integral
  inverse laplacian load local_diff log log10 lookup max mean min near noise norm numerical_flux outer polar product
  random reshape round sample scale_factor separation shift sign sin sinh sqrt sum svd tan tanh trace
  transpose turning upwind upwind1 upwind3 variation weno5
END
call s:Names('courantBuiltin', '\ze\s*\(', s:functions + ['d(x|y|z|r|theta|phi)+'])
unlet s:constants s:functions

syntax region courantString start='"' end='"\|$' keepend contains=courantEscape,courantValue,@Spell nextgroup=courantClause skipwhite skip='\\.'
syntax region courantValue contained oneline matchgroup=courantBrace start='{' end='\(:[0-9.]*[efgd]\)\?}' contains=TOP,courantComment,courantString
syntax match courantEscape contained '\\[nt"\\]\|{{\|}}'
syntax match courantComment '#.*' contains=courantTodo,@Spell
syntax keyword courantTodo contained TODO FIXME

highlight default link courantDeclaration Keyword
highlight default link courantImport Include
highlight default link courantStatement Statement
highlight default link courantConditional Conditional
highlight default link courantRepeat Repeat
highlight default link courantLogic Keyword
highlight default link courantClause Keyword
highlight default link courantLike Keyword
highlight default link courantOn Keyword
highlight default link courantStep Statement
highlight default link courantOperator Operator
highlight default link courantNumber Number
highlight default link courantConstant Constant
highlight default link courantBuiltin Function
highlight default link courantDefined Function
highlight default link courantMethod Function
highlight default link courantPlace Type
highlight default link courantString String
highlight default link courantEscape SpecialChar
highlight default link courantBrace Special
highlight default link courantComment Comment
highlight default link courantTodo Todo
