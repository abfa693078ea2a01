require("courant").attach()
