if exists('current_compiler')
  finish
endif
let g:current_compiler = 'courant'

execute 'CompilerSet makeprg=' . escape(shellescape(courant#Command()) . ' check %:S', ' \|"')

" A column counts characters, not bytes, hence %v. The lines that quote the model are dropped.
CompilerSet errorformat=%f:%l:%v:\ %t%*[a-z]:\ %m,courant:\ %t%*[a-z]:\ %m,%-G%.%#
