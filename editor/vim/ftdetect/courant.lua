if vim.fn.has("nvim-0.8") == 1 then
  vim.filetype.add({
    pattern = {
      -- Patterns are tried before endings, so a sketch goes on to whatever it would be without this.
      [".*%.pde"] = function(_, buffer)
        local lines = buffer and buffer > 0 and vim.api.nvim_buf_get_lines(buffer, 0, 100, false) or {}
        return vim.fn["courant#IsModel"](lines) and "courant" or nil
      end,
    },
  })
end
