" Vim has by now taken a .pde file for an Arduino sketch, which `setfiletype` would not undo.
" A newer Neovim asks courant.lua before it does so.
if !has('nvim-0.8')
  autocmd BufNewFile,BufRead *.pde if courant#IsModel(getline(1, 100)) | setlocal filetype=courant | endif
endif
