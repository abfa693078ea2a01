// Tells models from Processing and Arduino sketches. editor/vim/autoload/courant.vim has the same two patterns.

const SKETCH =
  /^\s*(\/\/|\/\*|#\s*include\s*[<"]|#(define|ifn?def|if|pragma)\b|(void|class|public)\s+\w|(?!\s*(field|grid|option|param)\s+\w)[^#]*;\s*(\/\/.*)?$)/;
const MODEL =
  /^\s*(#(\s|$)|dtt?\(|(def|expect|field|grid|import|integrate|integrator|let|mesh|option|param|particles|print|var)\s+[^ =])/;

// The first line that can only be one of the two decides. An empty file is a model yet to be written.
function isModel(lines) {
  const telling = lines.find((line) => SKETCH.test(line) || MODEL.test(line));
  return telling === undefined ? lines.every((line) => !line.trim()) : !SKETCH.test(telling);
}

module.exports = { isModel };
