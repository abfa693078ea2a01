[(block) (relation_block) (tableau) (list)] @fold
