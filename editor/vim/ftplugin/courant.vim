if exists('b:did_ftplugin')
  finish
endif
let b:did_ftplugin = 1

setlocal comments=:# commentstring=#\ %s formatoptions-=t formatoptions+=croql
setlocal expandtab shiftwidth=2 softtabstop=2
setlocal suffixesadd=.pde
let &l:include = '^\s*import\s\+\ze"'
let &l:define = '\v^\s*(def|field|integrator|let|param|var)>'
compiler courant
command! -buffer -bar CourantFormat call courant#Format()

let b:undo_ftplugin = 'setlocal comments< commentstring< formatoptions< expandtab< shiftwidth< softtabstop<'
let b:undo_ftplugin .= ' suffixesadd< include< define< makeprg< errorformat<'
let b:undo_ftplugin .= ' | unlet! b:current_compiler | silent! delcommand CourantFormat'
