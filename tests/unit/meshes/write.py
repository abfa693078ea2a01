"""Writes the files of this folder, which mesh_files_test.c reads. It needs gmsh and meshio from PyPI.

Each is the box from the origin to (1, 2, 3), or its surface. They were last written by Gmsh 4.15.2 and
meshio 5.3.5.
"""

from pathlib import Path

import gmsh
import meshio

HERE = Path(__file__).parent
model = gmsh.model


def save(name, version=2.2, binary=False):
    gmsh.option.setNumber("Mesh.MshFileVersion", version)
    gmsh.option.setNumber("Mesh.Binary", binary)
    gmsh.write(str(HERE / name))


def start_box():
    gmsh.clear()
    model.occ.addBox(0, 0, 0, 1, 2, 3)
    model.occ.synchronize()
    model.mesh.setSize(model.getEntities(0), 5)


def write_tets():
    """With tags that are sparse and out of order, and each tet in two physical groups."""
    start_box()
    model.addPhysicalGroup(3, [1], name="body")
    model.addPhysicalGroup(3, [1], name="steel")
    model.addPhysicalGroup(2, [1], name="wall")
    model.mesh.generate(3)
    tags = model.mesh.getNodes()[0]
    model.mesh.renumberNodes(tags, [100_000 - 1000 * (7 * i % 97) for i in range(len(tags))])
    for version in 22, 41:
        save(f"tets_{version}_text.msh", version / 10)
        save(f"tets_{version}_binary.msh", version / 10, binary=True)


def write_curved():
    start_box()
    model.mesh.generate(3)
    save("gmsh.stl", binary=True)
    save("gmsh.off")
    model.mesh.setOrder(2)
    gmsh.option.setNumber("Mesh.SaveParametric", 1)
    save("curved_22_binary.msh", binary=True)
    save("curved_41_text.msh", 4.1)
    gmsh.option.setNumber("Mesh.SaveParametric", 0)


def write_other_elements():
    start_box()
    for dimension, tag in model.getEntities(2):
        model.mesh.setTransfiniteSurface(tag)
        model.mesh.setRecombine(dimension, tag)
    for _, tag in model.getEntities(1):
        model.mesh.setTransfiniteCurve(tag, 3)
    model.mesh.generate(2)
    save("quads.msh")
    model.mesh.generate(3)
    save("pyramids.msh")
    model.mesh.clear()
    model.mesh.setTransfiniteVolume(1)
    model.mesh.generate(3)
    save("hexahedra.msh")
    gmsh.clear()
    model.occ.extrude([(2, model.occ.addRectangle(0, 0, 0, 1, 2))], 0, 0, 3, [2], recombine=True)
    model.occ.synchronize()
    model.mesh.setSize(model.getEntities(0), 5)
    model.mesh.generate(3)
    save("prisms.msh")


def write_with_meshio():
    solid = meshio.read(HERE / "tets_41_text.msh")
    solid = meshio.Mesh(solid.points, [("tetra", solid.get_cells_type("tetra"))])
    meshio.write(HERE / "meshio_22_binary.msh", solid, "gmsh22", binary=True)
    meshio.write(HERE / "meshio_41_text.msh", solid, "gmsh", binary=False)
    surface = meshio.read(HERE / "gmsh.stl")
    surface = meshio.Mesh(surface.points, [("triangle", surface.cells[0].data.astype("int32"))])
    meshio.write(HERE / "meshio_text.ply", surface, binary=False)
    meshio.write(HERE / "meshio_binary.ply", surface, binary=True)
    meshio.write(HERE / "meshio.stl", surface, binary=False)
    meshio.write(HERE / "meshio.obj", surface)


gmsh.initialize()
write_tets()
write_curved()
write_other_elements()
write_with_meshio()
