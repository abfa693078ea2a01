// Whether two trees are the same but for their positions.
#pragma once

#include "compiler/syntax/tree.h"

bool same_statements(StmtList a, StmtList b);
