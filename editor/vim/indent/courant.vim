if exists('b:did_indent')
  finish
endif
let b:did_indent = 1

setlocal indentexpr=CourantIndent(v:lnum)
let &l:indentkeys = '!^F,o,O,0},0),0],0=+ ,0=- ,0<*>,0/,0=and ,0=or ,0=then ,0=else '
let b:undo_indent = 'setlocal indentexpr< indentkeys<'

let s:awaits_more = '\v([-+*/%^<>=,]|\.\.|<(and|or|not|if|then|else))\s*$'
let s:operator = '\v^\s*([-+*/%^<>]|[=!]\=|\.\.|(and|or|then|else)>)'
let s:group = '\v\([^()]*\)|\[[^][]*\]'
let s:before_value = '\v^(.*:)?.{-}(<(expect|grid|if|print|return|when|while)>|[^=!<>]\=\=@!)\s*'
" Indenting this one deeper would join it to the statement before: `-k*dn(u) = 1`.
let s:signed_equation = '\v^\s*[-+]\S.*[^=!]\=([^=]|$)'

function! s:Blanked(text, pattern) abort
  return substitute(a:text, a:pattern, '\=repeat("_", strchars(submatch(0)))', 'g')
endfunction

" A line without its comment, and with its strings blanked.
function! s:Code(lnum) abort
  return substitute(s:Blanked(getline(a:lnum), '\v"([^"\\]|\\.)*"?'), '#.*', '', '')
endfunction

function! s:CodeBefore(lnum) abort
  let lnum = prevnonblank(a:lnum - 1)
  while lnum > 0 && getline(lnum) =~# '^\s*#'
    let lnum = prevnonblank(lnum - 1)
  endwhile
  return lnum
endfunction

" The innermost bracket that is open at the start of a line: its line, and that line's code up to it.
function! s:Opener(lnum) abort
  let depth = 0
  for lnum in range(a:lnum - 1, max([1, a:lnum - 300]), -1)
    let code = s:Code(lnum)
    while code =~# '[][(){}]'
      let code = matchstr(code, '.*[][(){}]')
      let depth += code =~# '[])}]$' ? 1 : -1
      if depth < 0
        return [lnum, code]
      endif
      let code = code[:-2]
    endwhile
    if depth == 0 && getline(lnum) =~# '^\h' && s:Code(lnum - 1) !~# s:awaits_more
      break
    endif
  endfor
  return [0, '']
endfunction

function! s:Continues(lnum) abort
  let code = s:Code(a:lnum)
  return s:Code(s:CodeBefore(a:lnum)) =~# s:awaits_more || (code =~# s:operator && code !~# s:signed_equation)
endfunction

function! s:StatementStart(lnum) abort
  let lnum = a:lnum
  while s:CodeBefore(lnum) > 0 && (s:Continues(lnum) || s:Opener(lnum)[1] =~# '[[(]$')
    let lnum = s:CodeBefore(lnum)
  endwhile
  return lnum
endfunction

" As `courant fmt` has it: under the statement's value, or a step in if that starts a line.
function! s:Continuation(lnum) abort
  let first = s:StatementStart(a:lnum)
  let code = s:Code(first)
  while code =~# s:group
    let code = s:Blanked(code, s:group)
  endwhile
  let head = matchstr(code, s:before_value)
  if head ==# '' || head ==# code
    let is_further = head !=# '' && s:CodeBefore(a:lnum) > first && getline(a:lnum) !~# '\v^\s*(then|else)>'
    return indent(first) + shiftwidth() * (1 + is_further)
  endif
  return strdisplaywidth(head)
endfunction

function! CourantIndent(lnum) abort
  let [opener, head] = s:Opener(a:lnum)
  let closes = getline(a:lnum) =~# '^\s*[])}]'
  if head =~# '[[(]$'
    let hangs = s:Code(opener)[len(head):] !~# '\S'
    return hangs ? indent(opener) + (closes ? 0 : shiftwidth()) : strdisplaywidth(head)
  endif
  let outer = opener ? indent(s:StatementStart(opener)) : 0
  if closes
    return outer
  endif
  let follows_block = getline(a:lnum) =~# '^\s*else\>' && s:Code(s:CodeBefore(a:lnum)) =~# '}\s*$'
  if s:Continues(a:lnum) && !follows_block
    return s:Continuation(a:lnum)
  endif
  return opener ? outer + shiftwidth() : 0
endfunction
