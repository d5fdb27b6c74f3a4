import { searchTerms } from '../../language/terms.ts';

/** Words of any request or rule, which say nothing of its subject. */
export const FILLER: ReadonlySet<string> = new Set(
  searchTerms(`add again ahead all already always avoid back better check continue decide decision done everything fine
    fix get give go going good great help instead keep let like look make maybe more need never new next now off one
    only out please prefer put right same see set still sure switch take team thank thing think try up use want way
    work yes say mention talk discuss kind src lib ts js tsx jsx py rs md com www http https`),
);
/** Words of any programming task. They add to a match, and do not make one. */
export const EVERYDAY: ReadonlySet<string> = new Set(
  searchTerms(`app before after bug build call change class code create data default delete error fail file first
    folder function implement issue line list main method module move name number open page project read remove
    return run service start stop store string test time type update user value version write`),
);
/** Words with which people ask a memory. They are rare in what it holds, and yet say nothing of the subject. */
export const FRAMING: ReadonlySet<string> = new Set(
  searchTerms(`approach approved around became become came come convention deal ever exactly gotcha happen hardly
    instead maybe nowadays ought particular pitfall policy practice rather reason simply sort supposed trap usual watch
    whenever worth agree settle choose pick previously originally`),
);
