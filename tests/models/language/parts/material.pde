# test: skip
param stiffness = 4
param _hidden = 3
def force(stretch) = -stiffness*stretch*_hidden
def shear_along_y(u) = dy(u)
integrator ralston { a = [[0, 0], [2/3, 0]]; b = [1/4, 3/4]; c = [0, 2/3]; order = 2 }
