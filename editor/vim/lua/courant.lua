-- What Neovim adds to the Vim files: the language server, and tree-sitter if its parser is there.
local M = {}

local client_id -- of the one server that all buffers share, in Neovim 0.7

-- Later versions do all this in vim.lsp.start.
local function start_by_hand(config)
  if not (client_id and vim.lsp.get_client_by_id(client_id)) then
    client_id = vim.lsp.start_client(config)
  end
  vim.lsp.buf_attach_client(0, client_id)
  vim.bo.omnifunc = "v:lua.vim.lsp.omnifunc"
  vim.bo.tagfunc = "v:lua.vim.lsp.tagfunc"
  if vim.fn.maparg("K", "n") == "" then
    vim.keymap.set("n", "K", vim.lsp.buf.hover, { buffer = true })
  end
end

local function start_server()
  local command = vim.fn["courant#Command"]()
  if vim.fn.executable(command) == 0 then
    local message = "'%s' cannot be run: put it on PATH, or set g:courant_command"
    vim.notify_once(message:format(command), vim.log.levels.WARN)
    return
  end
  local start = vim.lsp.start or start_by_hand
  start({ name = "courant", cmd = { command, "lsp" } })
end

local function has_parser()
  return vim.fn.has("nvim-0.11") == 1 and #vim.api.nvim_get_runtime_file("parser/courant.*", false) > 0
end

-- For the current buffer.
function M.attach()
  local is_wanted = vim.g.courant_lsp ~= 0 and vim.g.courant_lsp ~= false
  if is_wanted and vim.bo.buftype == "" and vim.api.nvim_buf_get_name(0) ~= "" then
    start_server()
  end
  if has_parser() then
    vim.treesitter.start()
    vim.b.undo_ftplugin = (vim.b.undo_ftplugin or "") .. " | call v:lua.vim.treesitter.stop()"
  end
end

return M
