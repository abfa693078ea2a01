# says: holds no statement
