" What the other files of this plugin share. editor/vscode/detect.js has the same two patterns.

let s:sketch = '\v^\s*(//|/\*|#\s*include\s*[<"]|#(define|ifn?def|if|pragma)>|(void|class|public)\s+\w'
let s:sketch .= '|(\s*(field|grid|option|param)\s+\w)@![^#]*;\s*(//.*)?$)'
let s:model = '\v^\s*(#(\s|$)|dtt?\(|(def|expect|field|grid|import|integrate|integrator|let|mesh|option|param|particles|print|var)\s+[^ =])'

" Whether the first lines of a .pde file are Courant's, and not those of a Processing or Arduino sketch.
" The first line that can only be one of the two decides. An empty file is a model yet to be written.
function! courant#IsModel(lines) abort
  for line in a:lines
    if line =~# s:sketch
      return v:false
    elseif line =~# s:model
      return v:true
    endif
  endfor
  return match(a:lines, '\S') < 0 ? v:true : v:false
endfunction

function! courant#Command() abort
  return get(g:, 'courant_command', 'courant')
endfunction

" Lays the buffer out with `courant fmt`, and leaves it alone if that fails.
function! courant#Format() abort
  let before = getline(1, '$')
  silent let after = systemlist(shellescape(courant#Command()) . ' fmt -', before + [''])
  if v:shell_error
    echohl ErrorMsg
    echomsg get(after, 0, 'courant fmt failed')
    echohl None
  elseif after !=# before
    let view = winsaveview()
    call setline(1, after)
    silent call deletebufline('%', len(after) + 1, '$')
    call winrestview(view)
  endif
endfunction
